# The tests run the real compilers. One that is missing is an error here, not a skipped test.
find_package(GTest QUIET CONFIG)
if(NOT TARGET GTest::gmock)
  glyphcc_missing("GoogleTest and GoogleMock for its tests" "libgtest-dev and libgmock-dev" "gtest and gmock")
endif()
include(GoogleTest)

set(GLYPHCC_TOOLS_DIR "" CACHE PATH "Where scripts/test has put other NVRTCs and cuobjdump")
find_program(GLYPHCC_TEST_NVCC nvcc HINTS ENV CUDA_HOME PATH_SUFFIXES bin PATHS /usr/local/cuda ${GLYPHCC_FALLBACK_CUDA})
find_program(GLYPHCC_TEST_CUOBJDUMP cuobjdump PATHS "${GLYPHCC_TOOLS_DIR}/cuobjdump/bin")
find_path(GLYPHCC_TEST_OLD_NVRTC lib/libnvrtc-builtins.so.12.4 PATHS "${GLYPHCC_TOOLS_DIR}/nvrtc-12.4")
find_program(GLYPHCC_TEST_CLANG NAMES clang++-22 clang++)
find_program(GLYPHCC_TEST_PYTHON python PATHS "${GLYPHCC_TOOLS_DIR}/python/bin" NO_DEFAULT_PATH)
foreach(tool NVCC CLANG CUOBJDUMP OLD_NVRTC PYTHON)
  if(NOT GLYPHCC_TEST_${tool})
    message(FATAL_ERROR "The tests need GLYPHCC_TEST_${tool}. Set it, or let scripts/test install it.")
  endif()
endforeach()
file(REAL_PATH "${GLYPHCC_TEST_NVCC}" nvcc)
get_filename_component(GLYPHCC_TEST_CUDA_ROOT "${nvcc}/../.." ABSOLUTE)

# PyOpenCL has a loader of its own, which is pointed at the machine's drivers.
set(GLYPHCC_TEST_OPENCL_VENDORS /etc/OpenCL/vendors)
if(NOT EXISTS "${GLYPHCC_TEST_OPENCL_VENDORS}")
  set(GLYPHCC_TEST_OPENCL_VENDORS "$ENV{CONDA_PREFIX}/etc/OpenCL/vendors")
endif()

# The tests spend their time in the product and the compilers, so optimizing them takes longer than it saves.
add_compile_options(-O0)

file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.cpp)
add_library(glyphcc_test_kit STATIC ${kit_sources})
target_include_directories(glyphcc_test_kit PUBLIC .)
target_link_libraries(glyphcc_test_kit PUBLIC glyphcc_program GTest::gmock GTest::gtest_main)
target_compile_definitions(glyphcc_test_kit PUBLIC
  GLYPHCC_TEST_PROGRAM="$<TARGET_FILE:glyphcc>"
  GLYPHCC_TEST_BARE_NVRTC="$<TARGET_FILE:bare_nvrtc>"
  GLYPHCC_TEST_CXX="${CMAKE_CXX_COMPILER}"
  GLYPHCC_TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  GLYPHCC_TEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
  GLYPHCC_TEST_NVCC="${GLYPHCC_TEST_NVCC}"
  GLYPHCC_TEST_CLANG="${GLYPHCC_TEST_CLANG}"
  GLYPHCC_TEST_CUDA_ROOT="${GLYPHCC_TEST_CUDA_ROOT}"
  GLYPHCC_TEST_CUOBJDUMP="${GLYPHCC_TEST_CUOBJDUMP}"
  GLYPHCC_TEST_OLD_NVRTC="${GLYPHCC_TEST_OLD_NVRTC}")

# Each folder with *_test.cpp files is one program, NAME_tests, whose tests have the label NAME.
# A folder that needs more has a CMakeLists.txt of its own, which is read after that.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" [a-z]*)
list(REMOVE_ITEM folders windows)  # It belongs to the build for Windows.
file(GLOB extras CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*_test.cpp")
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE glyphcc_test_kit)
    set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    glyphcc_unite(${folder}_tests)
    add_dependencies(${folder}_tests glyphcc)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${folder})
  endif()
  if("${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt" IN_LIST extras)
    add_subdirectory(${folder})
  endif()
endforeach()

# CTest reads this script last, when the tests above have been discovered.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=(address|thread)")
  set(lld_folder "${CMAKE_CURRENT_BINARY_DIR}/lld")
  file(MAKE_DIRECTORY "${lld_folder}")
  file(CREATE_LINK "${LLVM_TOOLS_BINARY_DIR}/ld.lld" "${lld_folder}/ld" SYMBOLIC)
  configure_file(sanitized.cmake.in sanitized.cmake @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/sanitized.cmake")
endif()
