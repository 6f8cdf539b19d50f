// `\theta` to `θ`. Every character offered may stand in a name.
#pragma once

#include <string>
#include <vector>

#include "text/source_map.h"

namespace glyphcc::lsp {

struct Completion {
  std::string label;   ///< `\theta`
  std::string detail;  ///< `θ U+03B8 GREEK SMALL LETTER THETA`
  Replacement edit;    ///< An accent replaces its letter too, so that the result is in NFC.
  std::string filter;  ///< The text of `edit.range` once the whole label is typed.
};

/// The completions of the backslash and letters that end at `offset`, the shortest first. A backslash
/// alone has none unless the user has `asked`: it may continue a line, and Enter would accept one.
std::vector<Completion> complete(std::string_view text, SourceOffset offset, bool asked);

}  // namespace glyphcc::lsp
