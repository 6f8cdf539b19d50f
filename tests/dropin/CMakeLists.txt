find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Frameworks.OnGpu
         COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/frameworks.py" $<TARGET_FILE:glyphcc>)
set_tests_properties(Frameworks.OnGpu PROPERTIES SKIP_RETURN_CODE 77 LABELS "dropin;gpu")
