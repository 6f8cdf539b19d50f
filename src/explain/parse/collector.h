// Receives Clang's diagnostics during a parse, with their notes and fixes.
#pragma once

#include <map>

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/LangOptions.h>

#include "explain/parse/explanation.h"
#include "explain/parse/speller.h"
#include "source/code.h"
#include "unit/clang_view.h"

namespace glyphcc {

/// Makes an explanation of each error that Clang finds in the user's files.
class Collector : public clang::DiagnosticConsumer {
 public:
  Collector(ClangView& view, Speller& speller) : view_(view), speller_(speller) {}

  void BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* /*unused*/) override {
    language_ = language;
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  /// What has been found, with long lists of candidates folded.
  std::vector<Explanation> take() &&;

  /// Whether there has been any error, in the user's files or in others.
  bool has_errors = false;
  bool has_given_up = false;  ///< For a reason that has no place, such as a damaged preamble.

 private:
  std::optional<Explanation> explanation_of(const clang::Diagnostic& diagnostic);
  [[nodiscard]] bool is_users_own(std::optional<FileIndex> file) const;
  [[nodiscard]] bool place_in_users_code(Explanation& explanation) const;
  void add_note(const clang::Diagnostic& diagnostic, Explanation& explanation);
  void find_missing_token(const clang::Diagnostic& diagnostic, Explanation& explanation);
  void offer_device_side(Explanation& explanation);
  [[nodiscard]] std::vector<Explanation::Fix> fixes_of(const clang::Diagnostic& diagnostic) const;
  [[nodiscard]] std::optional<Explanation::Macro> token_at(const clang::SourceManager& sources,
                                                           clang::SourceLocation where) const;
  const Code& code_of(FileIndex file);

  ClangView& view_;
  Speller& speller_;
  clang::LangOptions language_;
  std::vector<Explanation> explanations_;
  bool takes_notes_ = false;  ///< The last error is the last of `explanations_`.
  std::map<FileIndex, Code> codes_;
};

}  // namespace glyphcc
