// Warns of what macros may do in the branches that the preprocessor has not taken.
#pragma once

#include <functional>

#include "unit/unit.h"

namespace glyphcc {

/// Adds to `Literal::exposed` and `Normalized::widenings` the arguments of each macro that any file defines.
/// One file alone shows only its own macros, and those that are named in capitals.
void expose_macro_arguments(LoadedFiles& files);

/// Warns where the first of `files` would turn non-ASCII code into text, or leave a name in a string
/// unmangled, in a branch that the preprocessor has not taken or in a file that includes it.
void warn_of_other_branches(LoadedFiles& files);

/// Warns of such places in each of `files`. Of the branches that were not taken, only disputed ones count.
void warn_of_disputed_branches(LoadedFiles& files, const std::function<bool(Position)>& is_disputed);

}  // namespace glyphcc
