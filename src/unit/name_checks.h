// The checks that compare names across all the files of a translation unit.
#pragma once

#include "unit/unit.h"

namespace glyphcc {

/// Adds the findings that concern two names, wherever in the unit each is: `mangled-collision` and
/// `confusable`. Names that occur only in dead branches do not count.
void check_names(Unit& unit, Style style);

}  // namespace glyphcc
