# The pipeline, in order.
glyphcc_layer(support LLVMSupport)
glyphcc_layer(diagnostics glyphcc_support)
glyphcc_layer(text glyphcc_diagnostics LLVMDemangle ICU::uc ICU::i18n)
glyphcc_layer(options glyphcc_text)
glyphcc_layer(frontend glyphcc_options clangTooling)
glyphcc_layer(binary glyphcc_support)
glyphcc_layer(backends glyphcc_frontend glyphcc_binary)
glyphcc_layer(locate glyphcc_frontend)
glyphcc_layer(render glyphcc_text)
glyphcc_layer(cache glyphcc_support)
glyphcc_layer(driver glyphcc_backends glyphcc_locate glyphcc_render glyphcc_cache)
glyphcc_layer(cli glyphcc_driver)

# Not position-independent: relocating Clang's tables would take longer than all else at start-up.
add_executable(glyphcc cli/main.cpp)
target_link_libraries(glyphcc PRIVATE glyphcc_cli)
target_link_options(glyphcc PRIVATE -no-pie)

file(GLOB stand_ins CONFIGURE_DEPENDS frontend/standins/[a-z]*)
glyphcc_embed(glyphcc_frontend stand_ins ${stand_ins})
set(GLYPHCC_FALLBACK_CUDA "" CACHE PATH "A CUDA toolkit to use when none is installed in the usual places")
set_source_files_properties(backends/nvrtc/toolkit.cpp PROPERTIES
                            COMPILE_DEFINITIONS "GLYPHCC_FALLBACK_CUDA=\"${GLYPHCC_FALLBACK_CUDA}\"")
