// The entry point of the parse with Clang, which explains a compiler's errors or looks for warnings.
#pragma once

#include "explain/parse/explanation.h"
#include "explain/parse/request.h"

namespace glyphcc {

/// Parses the unit with Clang. With the prelude that takes a few milliseconds. With the real headers it takes
/// about a second, unless there is a preamble, and it fails if they are not installed.
Result<Parse> explain(ParseRequest request);

}  // namespace glyphcc
