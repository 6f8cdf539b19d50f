// Mistakes from which Clang recovers as badly as the compilers do, and which the lexer can find. Clang is
// shown the text with them repaired, so whatever it then reports is another fault.
#pragma once

#include <vector>

#include "explain/parse/explanation.h"

namespace glyphcc {

struct Repairs {
  std::vector<Replacement> edits;  ///< They keep each line's number.
  std::vector<Explanation> explanations;
};

/// Finds launches whose chevrons are wrong, and the place of one missing `)`, or of one `}` too few or too
/// many.
Repairs find_repairs(const std::string& text, FileIndex file);

}  // namespace glyphcc
