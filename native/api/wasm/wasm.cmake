# core.js and core.wasm, for the npm package in web/.
unified_sources(wasm_sources api/wasm)
add_executable(core ${wasm_sources})
target_link_libraries(core PRIVATE ec_core embind)
# Every page downloads these, and a key spends little time in them.
unified_sources(cold_sources api/session api/wasm engine/bundle judge/presenters language/mail
  language/people language/words sources/phrases sources/profile/export)
set_source_files_properties(${cold_sources} native/engine/kernels/scalar.cpp
                            PROPERTIES COMPILE_OPTIONS -Oz)
# It is the largest folder, and only its n-grams and hashes are on a key's way.
unified_sources(profile_sources sources/profile)
set_source_files_properties(${profile_sources} PROPERTIES COMPILE_OPTIONS -Os)
# The package gives the module its bytes and its files, so the same script serves Node. It makes no
# code from strings, which a page's policy may forbid.
target_link_options(core PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker
  -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sMAXIMUM_MEMORY=2GB)
install(FILES "${PROJECT_BINARY_DIR}/core.js" "${PROJECT_BINARY_DIR}/core.wasm" DESTINATION .)
install(FILES LICENSE NOTICE DESTINATION licenses/edge_compose)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/native/api/sdk/licenses" DESTINATION .)
install(FILES "${EMSCRIPTEN_ROOT_PATH}/LICENSE" DESTINATION licenses/emscripten)
