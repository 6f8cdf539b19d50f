// Gives the diagnostics from other files of a translation unit a place in the document that is open.
#pragma once

#include <map>

#include "tools/lsp/document.h"

namespace glyphcc::lsp {

/// Moves a unit's diagnostics into one of its files, whose places all get the document's own path.
class Anchor {
 public:
  /// `includer` is the unit's main file, or is empty if the document is that itself.
  Anchor(const Document& document, std::string_view includer);

  std::vector<Diagnostic> operator()(std::vector<Diagnostic> all);

 private:
  bool is_here(Place& place);
  bool move_here(Diagnostic& diagnostic);

  std::string path_, real_;
  bool is_main_;
  std::map<std::string, bool> same_;
};

}  // namespace glyphcc::lsp
