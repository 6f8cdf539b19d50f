#pragma once

#include "unit/unit.h"

namespace glyphcc {

/// Warns where the main file hands non-ASCII code to what seems to be a macro of a header that was not found.
/// Such a macro may stringify it, or make a literal wide.
void warn_of_unseen_macros(Unit& unit);

}  // namespace glyphcc
