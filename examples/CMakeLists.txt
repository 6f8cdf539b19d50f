# A project that uses an installed glyphcc:
#
#     cmake -S examples -B out -DCMAKE_PREFIX_PATH=PREFIX && cmake --build out && ctest --test-dir out
cmake_minimum_required(VERSION 3.24)
project(glyphcc_examples LANGUAGES C CXX)

find_package(glyphcc REQUIRED)
enable_testing()

foreach(source build.cpp build.c link.cpp platforms.cpp)
  string(MAKE_C_IDENTIFIER ${source} name)
  add_executable(${name} library/${source})
  target_link_libraries(${name} PRIVATE glyphcc::glyphcc)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
add_test(NAME pendulum COMMAND glyphcc::glyphcc-cli check "${PROJECT_SOURCE_DIR}/pendulum.cu")

add_subdirectory(sph)
