cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75)
endif()
project(sph LANGUAGES CXX CUDA)

# With glyphcc installed, find_package(glyphcc REQUIRED) does this.
if(NOT COMMAND glyphcc_wrap)
  include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Glyphcc.cmake")
endif()

add_executable(sph main.cpp gpu.cu)
target_compile_features(sph PRIVATE cxx_std_17 cuda_std_17)
glyphcc_wrap(sph)

enable_testing()
add_test(NAME sph_on_cpu COMMAND sph --cpu)
add_test(NAME sph_on_gpu COMMAND sph)
set_tests_properties(sph_on_gpu PROPERTIES SKIP_RETURN_CODE 77)
