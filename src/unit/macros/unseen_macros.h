// The macros that `sanitize` cannot see: those of a header that is not found, and those that `-D` will
// define.
#pragma once

#include <functional>
#include <set>

#include "source/outline.h"
#include "unit/unit.h"

namespace glyphcc {

/// Whether its header is not found, and is not one that every system has.
bool is_unseen(const Include& include);

/// Adds a finding wherever such a header can matter: after it, a condition tests a non-ASCII name, or
/// non-ASCII code is passed to a name that may be its macro. `is_library_name` tells those of the well-known
/// headers.
void find_unseen_macros(Unit& unit, const std::function<bool(std::string_view)>& is_library_name);

/// The non-ASCII names on which a condition other than an include guard may depend.
std::set<std::string_view> tested_macros(const PerFile<Outline>& outlines);

/// Adds the non-ASCII macros that a file defines or undefines, other than as a default for what `-D` may
/// give.
void add_settled_macros(const Outline& outline, std::set<std::string, std::less<>>& names);

/// Adds a finding where a condition of the main file depends on a non-ASCII macro that a `-D` defines, or
/// that is neither among the `settled` ones nor settled by the unit. A `-D` for it would not reach the copy.
void find_command_line_macros(Unit& unit, const std::set<std::string, std::less<>>& settled);

}  // namespace glyphcc
