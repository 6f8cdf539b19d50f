// Which non-ASCII macros a unit's conditions test, and which its files define or undefine.
#pragma once

#include <functional>
#include <set>

#include "source/outline.h"
#include "unit/unit.h"

namespace glyphcc {

/// A literal may start as a name does.
bool is_identifier(std::string_view word);

/// Calls `visit(directive, settles)` for each `#define` and `#undef`. One that a test of the same macro
/// decides, such as a default, settles nothing.
void for_each_change_of_macro(const Outline& outline,
                              const std::function<void(const Directive&, bool)>& visit);

/// Calls `visit(file, word, name)` for each word of a condition that is, or may expand to, a non-ASCII name
/// for which `is_wanted` holds.
void for_each_tested_name(const PerFile<Outline>& outlines,
                          const std::function<bool(std::string_view)>& is_wanted,
                          const std::function<void(FileIndex, const Word&, std::string_view)>& visit);

/// The non-ASCII names on which a condition other than an include guard may depend.
std::set<std::string_view> tested_macros(const PerFile<Outline>& outlines);

/// Adds the non-ASCII macros that a file defines or undefines, other than as a default for what `-D` may
/// give.
void add_settled_macros(const Outline& outline, std::set<std::string, std::less<>>& names);

}  // namespace glyphcc
