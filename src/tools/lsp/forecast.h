// A forecast is what Clang expects a slow compiler to say of an edit. It is shown until the compiler has
// spoken.
//
// Clang has false errors in some real files. So it first parses the text that the compiler has judged, and
// what it says there and the compiler does not is never shown.
#pragma once

#include <set>

#include "tools/lsp/workspace.h"

namespace glyphcc::lsp {

/// One version of a document, with the compiler's verdict on it.
struct Judged {
  DocumentPtr document;
  std::vector<Diagnostic> diagnostics;
  std::string includer;
  Backend backend = Backend::none;
};

/// That, with how Clang has fared on it.
struct Baseline {
  Judged judged;
  std::vector<Diagnostic> confirmed;  ///< Clang's errors on the lines where the compiler has one.
  std::vector<Diagnostic> refuted;    ///< Its others.

  /// Their messages. After a failed compile these include the earlier ones, since a fault can hide a false
  /// error.
  std::set<std::string> false_messages;
};

/// Builds the document's preamble if it has none that is current. Nothing if Clang cannot read the unit.
std::optional<Baseline> make_baseline(Judged judged, const Baseline* before, const Workspace& workspace,
                                      Executor& executor);

/// The diagnostics to show for `document`. Nothing if Clang cannot tell quickly, as when an include has
/// changed.
std::optional<std::vector<Diagnostic>> forecast(const Baseline& baseline, const Document& document,
                                                const Workspace& workspace, Executor& executor);

/// A forecast and a verdict are both in this order, so a diagnostic that both have keeps its place in the
/// list.
void sort_by_line(std::vector<Diagnostic>& diagnostics);

}  // namespace glyphcc::lsp
