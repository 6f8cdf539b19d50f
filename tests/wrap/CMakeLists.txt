# The differential test draws on the generators of the property tests.
find_package(rapidcheck QUIET CONFIG)
target_sources(wrap_tests PRIVATE ../properties/programs.cpp ../properties/property.cpp)
target_link_libraries(wrap_tests PRIVATE rapidcheck)

# The physics example is a project of its own. Its run on a GPU is skipped where there is none.
set(sph "${CMAKE_CURRENT_BINARY_DIR}/sph")
add_test(NAME sph_builds
         COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${PROJECT_SOURCE_DIR}/examples/sph" "${sph}"
                 --build-generator "${CMAKE_GENERATOR}"
                 --build-options "-DGLYPHCC_EXECUTABLE=$<TARGET_FILE:glyphcc>" -DCMAKE_CXX_COMPILER=g++
                                 "-DCMAKE_CUDA_COMPILER=${GLYPHCC_TEST_NVCC}" -DCMAKE_CXX_COMPILER_LAUNCHER=)
add_test(NAME sph_on_cpu COMMAND "${sph}/sph" --cpu)
add_test(NAME sph_on_gpu COMMAND "${sph}/sph")
set_tests_properties(sph_builds PROPERTIES LABELS wrap FIXTURES_SETUP sph)
set_tests_properties(sph_on_cpu sph_on_gpu PROPERTIES LABELS wrap FIXTURES_REQUIRED sph SKIP_RETURN_CODE 77)

set(constructs "${GLYPHCC_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/constructs_test.py")
add_test(NAME constructs_on_cpu COMMAND ${constructs})
add_test(NAME constructs_on_gpu COMMAND ${constructs} --gpu)
set_tests_properties(constructs_on_cpu constructs_on_gpu PROPERTIES LABELS wrap SKIP_RETURN_CODE 77 ENVIRONMENT
                     "GLYPHCC=$<TARGET_FILE:glyphcc>;NVCC=${GLYPHCC_TEST_NVCC};CLANG=${GLYPHCC_TEST_CLANG}")
