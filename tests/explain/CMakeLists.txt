find_file(GLYPHCC_TEST_SARIF_SCHEMA sarif-2.1.0-rtm.5.json PATHS "${GLYPHCC_TOOLS_DIR}/sarif")
find_program(GLYPHCC_TEST_JSONSCHEMA jsonschema)
if(NOT GLYPHCC_TEST_SARIF_SCHEMA OR NOT GLYPHCC_TEST_JSONSCHEMA)
  message(FATAL_ERROR "The tests need GLYPHCC_TEST_SARIF_SCHEMA and GLYPHCC_TEST_JSONSCHEMA. "
                      "Set them, or let scripts/test install them.")
endif()
target_compile_definitions(explain_tests PRIVATE GLYPHCC_TEST_SARIF_SCHEMA="${GLYPHCC_TEST_SARIF_SCHEMA}"
                           GLYPHCC_TEST_JSONSCHEMA="${GLYPHCC_TEST_JSONSCHEMA}")
