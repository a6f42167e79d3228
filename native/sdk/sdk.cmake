# libedge_compose, and what `cmake --install` and `edge-compose pack` put around it.
set(here "${CMAKE_CURRENT_LIST_DIR}")

file(GLOB c_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/native/c/*.cpp")
# The ABI only grows, so the library's name has no version. Wheels and APKs could not link one.
add_library(edge_compose SHARED ${c_sources})
add_library(edge_compose::edge_compose ALIAS edge_compose)
set_target_properties(edge_compose PROPERTIES DEFINE_SYMBOL EC_BUILDING)
target_compile_definitions(edge_compose PRIVATE EC_VERSION="${PROJECT_VERSION}")
target_include_directories(edge_compose PUBLIC
  "${PROJECT_SOURCE_DIR}/native/include")
target_link_libraries(edge_compose PRIVATE ec_core)
if(APPLE)
  target_link_options(edge_compose PRIVATE "LINKER:-exported_symbol,_ec_*")
elseif(MINGW)
  target_link_options(edge_compose PRIVATE -static) # so that it needs none of MinGW's libraries
else()
  # The standard library's templates ignore hidden visibility. A thread of ours may outlive the
  # last handle by a moment, so dlclose must not unmap its code.
  target_link_options(edge_compose PRIVATE "LINKER:--version-script=${here}/exports.map"
                      "LINKER:-z,nodelete")
endif()

if(EC_PYTHON)
  set(sdk edge_compose/_sdk)
else()
  set(sdk .)
endif()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(edge_compose-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file("${here}/edge_compose.pc.in" edge_compose.pc @ONLY)
configure_file("${here}/edge_compose-config.cmake.in" edge_compose-config.cmake @ONLY)

install(TARGETS edge_compose LIBRARY DESTINATION ${sdk}/lib ARCHIVE DESTINATION ${sdk}/lib
        RUNTIME DESTINATION ${sdk}/lib)
install(FILES native/include/edge_compose.h DESTINATION ${sdk}/include)
install(FILES "${PROJECT_BINARY_DIR}/edge_compose-config.cmake"
              "${PROJECT_BINARY_DIR}/edge_compose-config-version.cmake"
        DESTINATION ${sdk}/lib/cmake/edge_compose)
install(FILES "${PROJECT_BINARY_DIR}/edge_compose.pc" DESTINATION ${sdk}/lib/pkgconfig)
install(FILES "${here}/example.c" "${here}/README.md" DESTINATION ${sdk})
install(FILES LICENSE NOTICE DESTINATION ${sdk}/licenses/edge_compose)
install(DIRECTORY "${here}/licenses" DESTINATION ${sdk})
