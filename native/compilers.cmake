# Each compiler's flags, and the kernels that it can build.

# Fused multiply-adds are written out where wanted, so that inlining cannot change a result.
if(MSVC) # also clang-cl
  set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>") # nothing to ship beside it
  add_compile_options(/W3 /utf-8 /bigobj /permissive- /fp:precise
                      $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -ffp-contract=off)
endif()
if(EC_WARNINGS_AS_ERRORS)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
  add_link_options(-static) # so that nothing needs MinGW's libraries
elseif(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128)
  add_link_options(-fwasm-exceptions -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
endif()
if(EC_SANITIZE)
  add_compile_options(-fsanitize=${EC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -g -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${EC_SANITIZE})
endif()

function(add_kernels target)
  function(add_set name)
    target_sources(${target} PRIVATE native/engine/kernels/${name}.cpp)
    set_source_files_properties(native/engine/kernels/${name}.cpp PROPERTIES COMPILE_OPTIONS "${ARGN}")
  endfunction()
  # Visual Studio and Xcode tell the host's processor, whatever they build for.
  set(processor "${CMAKE_SYSTEM_PROCESSOR}")
  if(MSVC)
    set(processor "${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}")
  elseif(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(processor "${CMAKE_OSX_ARCHITECTURES}")
  endif()

  add_set(scalar)
  if(EMSCRIPTEN)
    target_compile_definitions(${target} PUBLIC EC_WASM_KERNELS)
    add_set(simd128)
    # The loader holds the bytes of this module.
    add_executable(simd128_relaxed native/engine/kernels/simd128_relaxed.cpp)
    set_target_properties(simd128_relaxed PROPERTIES SUFFIX .wasm)
    target_include_directories(simd128_relaxed PRIVATE native)
    target_compile_options(simd128_relaxed PRIVATE -mrelaxed-simd)
    target_link_options(simd128_relaxed PRIVATE -sSIDE_MODULE=2)
    add_set(simd128_loader --embed-dir=${PROJECT_BINARY_DIR} -Wno-c23-extensions)
    set_source_files_properties(native/engine/kernels/simd128_loader.cpp PROPERTIES
                                OBJECT_DEPENDS "${PROJECT_BINARY_DIR}/simd128_relaxed.wasm")
    add_dependencies(${target} simd128_relaxed)
    target_link_options(${target} INTERFACE -sALLOW_TABLE_GROWTH)
  elseif(processor MATCHES "^(x86_64|AMD64|x64)$")
    target_compile_definitions(${target} PUBLIC EC_X86_KERNELS)
    if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
      add_set(avx2 /arch:AVX2)
      add_set(avx512 /arch:AVX512)
    else()
      add_set(avx2 -mavx2 -mfma -mf16c)
      add_set(avx512 -mavx512f -mavx512bw -mavx512vnni -mfma -mf16c)
    endif()
  elseif(processor MATCHES "^(aarch64|arm64|ARM64)$" AND NOT CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
    target_compile_definitions(${target} PUBLIC EC_ARM_KERNELS)
    add_set(neon)
    if(APPLE AND NOT IOS) # every Mac has the dot products
      add_set(neon_dot)
    else()
      add_set(neon_dot $<$<BOOL:${MSVC}>:/clang:>-march=armv8.2-a+dotprod)
    endif()
  endif()
endfunction()
