// The macros of a unit as the lexer sees them: in every branch, whichever the preprocessor takes.
#pragma once

#include <deque>
#include <string>
#include <unordered_set>
#include <vector>

#include "frontend/unit.h"

namespace glyphcc {

/// The names that `files` define or undefine more than once, so that a condition may choose their meaning.
std::unordered_set<std::string> redefined_macros(const std::deque<File>& files);

/// The calls in the first of `files` that turn non-ASCII code into text under some flags. Those that
/// `reported`, which is in order, covers, themselves or through the macro that holds them, are left out.
std::vector<SourceRange> calls_that_may_stringify(const std::deque<File>& files,
                                                  const std::vector<SourceRange>& reported);

}  // namespace glyphcc
