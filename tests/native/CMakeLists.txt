# Needs doctest. EC_ORT_LIBRARY names ONNX Runtime's library; without it only kernels are tested.
set(EC_ORT_LIBRARY "" CACHE FILEPATH "ONNX Runtime's shared library")
set(EC_ORT_INCLUDE "" CACHE PATH "The folder of onnxruntime_c_api.h, to check our declarations")
option(EC_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

find_path(EC_DOCTEST_INCLUDE doctest/doctest.h NO_CMAKE_FIND_ROOT_PATH REQUIRED)
# A folder of its own, so that a cross compiler sees none of the host's other headers.
file(COPY "${EC_DOCTEST_INCLUDE}/doctest/doctest.h" DESTINATION include/doctest)

add_library(ec_testing INTERFACE)
target_link_libraries(ec_testing INTERFACE ec_core)
target_include_directories(ec_testing SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/include")
target_compile_definitions(ec_testing INTERFACE EC_ORT_LIBRARY="${EC_ORT_LIBRARY}"
                           EC_FIXTURE="${PROJECT_SOURCE_DIR}/tests/fixtures/format1")

add_executable(native_tests main.cpp kernels_test.cpp)
target_link_libraries(native_tests PRIVATE ec_testing)
add_test(NAME native_tests COMMAND native_tests)
if(EC_ORT_LIBRARY)
  target_sources(native_tests PRIVATE composer_test.cpp tree_test.cpp)
endif()
if(EC_ORT_INCLUDE)
  target_sources(native_tests PRIVATE ort_declarations.cpp)
  target_include_directories(native_tests SYSTEM PRIVATE "${EC_ORT_INCLUDE}")
endif()

if(EC_FUZZ)
  target_compile_options(ec_core PRIVATE -fsanitize=fuzzer-no-link)
  foreach(name normaliser tokenizer detector bundle)
    add_executable(fuzz_${name} fuzz_${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE ec_testing)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set(corpus "${CMAKE_CURRENT_BINARY_DIR}/corpus_${name}")
    file(COPY seeds/ DESTINATION "${corpus}")
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -max_total_time=5 -max_len=600 "${corpus}")
  endforeach()
endif()
