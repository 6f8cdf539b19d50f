// The entry point of the language server, `glyphcc lsp`.
#pragma once

#include <cstdio>

#include "options/arguments.h"

namespace glyphcc::lsp {

/// Serves one client until it says `exit`, closes the input, or its process has gone. `command_line`
/// overrides each file's flags. Gives the protocol's exit status: 0 after `shutdown`, else 1.
int serve(const Arguments& command_line, std::FILE* input, std::FILE* output);

}  // namespace glyphcc::lsp
