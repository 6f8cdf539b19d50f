# These are in Python, so that the client shares no code with the server.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB modules CONFIGURE_DEPENDS *_test.py)
foreach(module IN LISTS modules)
  get_filename_component(name "${module}" NAME_WE)
  add_test(NAME lsp.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(lsp.${name} PROPERTIES LABELS lsp ENVIRONMENT "GLYPHCC_TEST_PROGRAM=$<TARGET_FILE:glyphcc>")
endforeach()
