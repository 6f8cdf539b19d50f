// The entry point, which the installed program has too.
#include "program/program.h"

namespace glyphcc {

/// See `glyphcc_program`.
extern const bool is_glyphcc_program = true;  // NOLINT(misc-use-internal-linkage)

}  // namespace glyphcc

int main(int count, char** words) { return glyphcc_main(count, words); }
