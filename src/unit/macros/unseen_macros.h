// The macros that `sanitize` cannot see, because their header is not found.
#pragma once

#include <functional>

#include "unit/unit.h"

namespace glyphcc {

/// Whether its header is not found, and is not one that every system has.
bool is_unseen(const Include& include);

/// Adds a finding wherever such a header can matter: after it, a condition tests a non-ASCII name, or
/// non-ASCII code is passed to a name that may be its macro. `is_library_name` tells those of the well-known
/// headers.
void find_unseen_macros(Unit& unit, const std::function<bool(std::string_view)>& is_library_name);

}  // namespace glyphcc
