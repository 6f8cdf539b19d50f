// The non-ASCII names that `-D` gives. A sanitized copy has them mangled, so it would not see that `-D`.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "unit/unit.h"

namespace glyphcc {

/// The `-D` options that the copy will be built with.
struct BuildMacros {
  explicit BuildMacros(const Strings& texts = {});

  std::set<std::string> defined;
  std::map<std::string, std::string> spelled;  ///< Each non-ASCII name in one, with the text of that one.
};

/// Adds a finding where a condition of the main file depends on a name that the unit's own `-D` gives, or
/// that is neither among the `settled` macros nor settled by the unit.
///
/// A mangled name that the build defines settles its macro. A non-ASCII name that the build spells is a
/// finding wherever the main file first has it.
void find_command_line_macros(Unit& unit, const std::set<std::string, std::less<>>& settled,
                              const std::function<const BuildMacros&()>& build_macros);

}  // namespace glyphcc
