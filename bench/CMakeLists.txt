set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(bare_nvrtc bare_nvrtc.cpp)
target_link_libraries(bare_nvrtc PRIVATE glyphcc_settings)
