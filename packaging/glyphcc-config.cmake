# Defines the library glyphcc::glyphcc, the program glyphcc::glyphcc-cli, and the functions of Glyphcc.cmake.
include("${CMAKE_CURRENT_LIST_DIR}/glyphcc-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Glyphcc.cmake")
