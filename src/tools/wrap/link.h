// A command that only links.
#pragma once

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc::wrap {

/// Runs it, and gives its status. Its errors show the user's names, with a note for each mangled one.
Result<int> link(const Strings& words);

}  // namespace glyphcc::wrap
