// The non-ASCII names that `-D` gives. A sanitized copy has them mangled, so it would not see that `-D`.
#pragma once

#include <functional>
#include <set>

#include "unit/unit.h"

namespace glyphcc {

/// Adds a finding where a condition of the main file depends on a name that the unit's own `-D` gives, or
/// that is neither among the `settled` macros nor settled by the unit.
///
/// `build_macros` gives the text of each `-D` that the copy will be built with. One with a mangled name
/// settles that macro. A non-ASCII name in one is a finding wherever the main file first has it.
void find_command_line_macros(Unit& unit, const std::set<std::string, std::less<>>& settled,
                              const std::function<Strings()>& build_macros);

}  // namespace glyphcc
