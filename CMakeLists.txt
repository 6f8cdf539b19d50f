cmake_minimum_required(VERSION 3.24)
project(glyphcc VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Unicode source and located errors for GPU run-time compilers")

option(GLYPHCC_TESTS "Build the tests and benchmarks" OFF)
option(GLYPHCC_FUZZ "With the tests, instrument the parsers and link the fuzzers" OFF)
option(GLYPHCC_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
add_subdirectory(src)

if(GLYPHCC_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
