// The language server's answer to a hover request.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/symbols.h"

namespace glyphcc::lsp {

struct Hover {
  SourceRange range;
  std::string text;
};

/// The characters, ASCII spelling, linker symbols and resources of the name at `offset`, or else the
/// character there. ASCII is left to other servers, but for a kernel whose resources are known.
std::optional<Hover> hover(const std::string& text, SourceOffset offset,
                           const std::vector<MappedSymbol>& symbols, bool markdown);

}  // namespace glyphcc::lsp
