// The entry point that the `main` of the glyphcc program calls.
#pragma once

#include <glyphcc/export.h>

/// The whole program. The library exports it for the installed `glyphcc`, and for nobody else.
extern "C" GLYPHCC_API int glyphcc_main(int count, char** words);
