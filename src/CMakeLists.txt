# The pipeline, in order.
glyphcc_layer(base LLVMSupport)
glyphcc_layer(os glyphcc_base)
glyphcc_layer(worker glyphcc_os)
glyphcc_layer(cache glyphcc_os)
glyphcc_layer(binary glyphcc_os)
glyphcc_layer(text glyphcc_os LLVMDemangle ICU::uc ICU::i18n)
glyphcc_layer(options glyphcc_text glyphcc_binary)
glyphcc_layer(source glyphcc_options clangTooling clangToolingInclusionsStdlib)
glyphcc_layer(unit glyphcc_source)
glyphcc_layer(explain glyphcc_unit)
glyphcc_layer(report glyphcc_text)
glyphcc_layer(compilers glyphcc_explain glyphcc_cache glyphcc_worker)
glyphcc_layer(pipeline glyphcc_compilers)
glyphcc_layer(python glyphcc_pipeline)
glyphcc_layer(api glyphcc_pipeline glyphcc_report)
glyphcc_layer(cli glyphcc_api glyphcc_python)
glyphcc_layer(tools glyphcc_cli)
glyphcc_layer(program glyphcc_tools)

# These mostly hand large values on. Inlining each copy and destructor would lengthen the build, and gain nothing.
foreach(layer worker report compilers pipeline python api cli tools program)
  target_compile_options(glyphcc_${layer} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()

# The layers that define the public API go in as objects, since no symbol of an archive is exported.
# The soname follows the binary form of the C interface, not the release.
# It is never unloaded, because the compilers that it loads are not.
add_library(glyphcc_shared SHARED $<TARGET_OBJECTS:glyphcc_text> $<TARGET_OBJECTS:glyphcc_source>
            $<TARGET_OBJECTS:glyphcc_binary> $<TARGET_OBJECTS:glyphcc_report> $<TARGET_OBJECTS:glyphcc_api>
            $<TARGET_OBJECTS:glyphcc_program>)
add_library(glyphcc::glyphcc ALIAS glyphcc_shared)
set_target_properties(glyphcc_shared PROPERTIES OUTPUT_NAME glyphcc EXPORT_NAME glyphcc LINKER_LANGUAGE CXX
                      SOVERSION 1 LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/glyphcc.map")
target_include_directories(glyphcc_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(glyphcc_shared INTERFACE cxx_std_20)
target_link_libraries(glyphcc_shared PRIVATE glyphcc_program)

if(WIN32)
  target_sources(glyphcc_shared PRIVATE ../packaging/windows/link_gaps.cpp)
else()
  target_link_options(glyphcc_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/glyphcc.map"
                      LINKER:--exclude-libs,ALL LINKER:-z,nodelete)

  # Not position-independent: relocating Clang's tables would take longer than all else at start-up.
  add_executable(glyphcc program/main.cpp)
  target_link_libraries(glyphcc PRIVATE glyphcc_program)
  target_link_options(glyphcc PRIVATE -no-pie)
  add_executable(glyphcc::glyphcc-cli ALIAS glyphcc)
  add_custom_command(TARGET glyphcc POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E create_symlink glyphcc "$<TARGET_FILE_DIR:glyphcc>/glyphcc-wrap")
endif()

# The program as it is installed: it runs in the library, so that a package holds Clang once.
# It comes second, since Ninja gives the name `glyphcc` to the first target with that name or that file.
add_executable(glyphcc_launcher program/main.cpp)
set_target_properties(glyphcc_launcher PROPERTIES OUTPUT_NAME glyphcc EXPORT_NAME glyphcc-cli
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/launcher")
target_link_libraries(glyphcc_launcher PRIVATE glyphcc_settings glyphcc_shared)
if(WIN32)
  add_executable(glyphcc::glyphcc-cli ALIAS glyphcc_launcher)
endif()
add_subdirectory(tools/exec)

glyphcc_embed(glyphcc_unit stand_ins "${CMAKE_CURRENT_SOURCE_DIR}/unit/standins" [a-z]*)
glyphcc_embed(glyphcc_unit data_files "${PROJECT_SOURCE_DIR}/data" *.txt)
glyphcc_embed(glyphcc_unit python_files "${PROJECT_SOURCE_DIR}/python/glyphcc/_reading" *.py)
glyphcc_embed(glyphcc_unit clang_headers "${GLYPHCC_CLANG_HEADERS}" __clang_cuda_*.h cuda_wrappers/* cuda_wrappers/*/*
              __float_*.h __std*.h float.h inttypes.h iso646.h limits.h std*.h opencl-c-base.h)
set(GLYPHCC_FALLBACK_CUDA "" CACHE PATH "A CUDA toolkit to use when none is installed in the usual places")
target_compile_definitions(glyphcc_compilers PRIVATE "GLYPHCC_FALLBACK_CUDA=\"${GLYPHCC_FALLBACK_CUDA}\"")
