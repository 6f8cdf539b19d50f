# The Python tests are programs that use NVRTC under `exec`, and share a client with those of exec/.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(GLYPHCC_TEST_NVRTC_12_9 libnvrtc.so.12 PATHS "${GLYPHCC_TOOLS_DIR}/nvrtc-12.9/lib" NO_DEFAULT_PATH REQUIRED)
find_path(GLYPHCC_TEST_CUDA_INCLUDE cuda_fp16.h PATHS "${GLYPHCC_TEST_CUDA_ROOT}"
          PATH_SUFFIXES targets/x86_64-linux/include include NO_DEFAULT_PATH REQUIRED)
foreach(name NVRTC NVRTC_12_9 NVRTC_NEWEST)
  target_compile_definitions(header_cache_tests PRIVATE GLYPHCC_TEST_${name}="${GLYPHCC_TEST_${name}}")
endforeach()

function(add_python_test name script nvrtc)
  add_test(NAME HeaderCache.${name} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py")
  set(variables ${GLYPHCC_TEST_CLIENT_ENVIRONMENT} "NVRTC=${nvrtc}" "CUDA_INCLUDE=${GLYPHCC_TEST_CUDA_INCLUDE}"
      "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/exec")
  set_tests_properties(HeaderCache.${name} PROPERTIES ENVIRONMENT "${variables}" LABELS header_cache)
endfunction()

foreach(script key choice trouble)
  add_python_test(${script} ${script} "${GLYPHCC_TEST_NVRTC}")
endforeach()
add_python_test(generated_12_9 equivalence "${GLYPHCC_TEST_NVRTC_12_9}")
add_python_test(generated_installed equivalence "${GLYPHCC_TEST_NVRTC}")
add_python_test(generated_newest equivalence "${GLYPHCC_TEST_NVRTC_NEWEST}")

# This one has the Python package too.
add_test(NAME HeaderCache.freshness COMMAND "${GLYPHCC_TEST_PYTHON}" "${PROJECT_SOURCE_DIR}/tests/python/in_wheel.py"
         "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/freshness_test.py")
set(variables ${GLYPHCC_TEST_CLIENT_ENVIRONMENT} "CUDA_INCLUDE=${GLYPHCC_TEST_CUDA_INCLUDE}"
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/exec:${PROJECT_SOURCE_DIR}/tests/lsp")
set_tests_properties(HeaderCache.freshness PROPERTIES ENVIRONMENT "${variables}" LABELS "header_cache;properties")
