// Watches the conditions that Clang evaluates, and the macros that their branches change.
#include "unit/macros/disputes.h"

#include <algorithm>
#include <span>
#include <utility>

#include <clang/Lex/Lexer.h>
#include <clang/Lex/MacroInfo.h>

#include "source/normalize.h"
#include "unit/clang_view.h"

namespace glyphcc {

bool is_identity(const clang::MacroInfo& macro, const clang::IdentifierInfo* name) {
  return macro.isObjectLike() && macro.getNumTokens() == 1 &&
         macro.getReplacementToken(0).getIdentifierInfo() == name;
}

std::string_view pragma_operator_text(const clang::Preprocessor& preprocessor) {
  // Clang is about to read the string's text from a buffer of its own.
  const auto& lexer = static_cast<const clang::Lexer&>(
      *preprocessor.getCurrentLexer());  // NOLINT(*-static-cast-downcast): Clang has no other kind.
  return {lexer.getBufferLocation(), lexer.getBuffer().end()};
}

bool Disputes::has(llvm::StringRef name) const {
  const bool is_question =
      (name.starts_with("__has_") && !name.starts_with("__has_include")) || name.starts_with("__is_");
  const bool follows_standard = name == "__cplusplus" || name.starts_with("__cpp_");
  return is_question || (flags_unknown_ && follows_standard) || names_.contains(name);
}

bool Disputes::is_open(llvm::StringRef name) const {
  if (names_.contains(name)) return true;
  if (!flags_unknown_ || guards_.contains(name) || is_listed(name, "defined true false")) return false;
  const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  return !macro || !ClangView::file_of(sources, sources.getFileID(macro->getDefinitionLoc()));
}

void Disputes::MacroExpands(Name name, Definition definition, clang::SourceRange /*range*/,
                            const clang::MacroArgs* /*arguments*/) {
  if (!preprocessor_.isParsingIfOrElifDirective()) return;
  const clang::IdentifierInfo* word = name.getIdentifierInfo();
  condition_disputed_ |= has(word->getName()) || is_identity(*definition.getMacroInfo(), word);
  for (const clang::Token& token : definition.getMacroInfo()->tokens()) {
    const clang::IdentifierInfo* inner = token.getIdentifierInfo();
    if (inner && definition.getMacroInfo()->getParameterNum(inner) < 0)
      condition_disputed_ |= is_open(inner->getName());
  }
}

void Disputes::PragmaDirective(Location /*at*/, clang::PragmaIntroducerKind introducer) {
  if (introducer != clang::PIK__Pragma) return;
  const std::vector<std::string_view> parts = split(pragma_operator_text(preprocessor_), '"');
  if (parts.size() > 1 && contains(parts[0], "pop_macro")) names_.insert(parts[1]);
}

void Disputes::MacroDefined(Name name, const clang::MacroDirective* directive) {
  change(name);
  const auto is_optional = [](const clang::Token& token) {
    return token.getIdentifierInfo() && token.getIdentifierInfo()->isStr("__VA_OPT__");
  };
  if (!flags_unknown_ && !preprocessor_.getLangOpts().CPlusPlus20 &&
      std::ranges::any_of(directive->getMacroInfo()->tokens(), is_optional))
    names_.insert(name.getIdentifierInfo()->getName());
}

void Disputes::test(Name name) { condition_disputed_ |= is_open(name.getIdentifierInfo()->getName()); }

void Disputes::open_on(Name name) {
  test(name);
  open_.push_back({std::exchange(condition_disputed_, false), changes_.size(), searched_.size()});
}

void Disputes::change(Name name) {
  if (!open_.empty()) changes_.push_back(name.getIdentifierInfo()->getName());
}

std::string Disputes::text_of(clang::SourceRange range) const {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  return clang::Lexer::getSourceText(sources.getExpansionRange(range), sources, preprocessor_.getLangOpts())
      .str();
}

bool Disputes::end_condition(clang::SourceRange condition) {
  // A name that is not defined counts as 0, and no callback tells of it.
  if (!condition_disputed_ && (flags_unknown_ || !names_.empty())) {
    for_each_name(text_of(condition),
                  [&](std::string_view name, SourceRange) { condition_disputed_ |= is_open(name); });
  }
  return std::exchange(condition_disputed_, false);
}

void Disputes::If(Location /*at*/, clang::SourceRange condition, ConditionValueKind /*value*/) {
  open_.push_back({end_condition(condition), changes_.size(), searched_.size()});
}

void Disputes::Elif(Location /*at*/, clang::SourceRange condition, ConditionValueKind value,
                    Location /*start*/) {
  if (value != CVK_NotEvaluated && end_condition(condition)) dispute_branch();
}

void Disputes::dispute_branch() {
  if (!open_.empty()) open_.back().disputed = true;
}

void Disputes::add_changes_in(clang::SourceRange range) {
  bool is_named = false;
  for_each_name(text_of(range), [&](std::string_view name, SourceRange) {
    if (std::exchange(is_named, name == "define" || name == "undef")) names_.insert(name);
  });
}

void Disputes::Endif(Location at, Location start) {
  if (open_.empty()) return;
  const Conditional closed = open_.back();
  open_.pop_back();
  if (closed.disputed) {
    conditionals_.emplace_back(start, at);
    for (size_t index = closed.first_change; index < changes_.size(); ++index) names_.insert(changes_[index]);
    changes_.resize(closed.first_change);
    // No callback tells of the macros in the branches that Clang has skipped, so the text is searched for
    // them. What has been searched for an inner conditional is left out.
    Location from = start;
    for (const clang::SourceRange inner : std::span(searched_).subspan(closed.first_searched)) {
      if (!preprocessor_.getSourceManager().isWrittenInSameFile(inner.getBegin(), start)) continue;
      add_changes_in({from, inner.getBegin()});
      from = inner.getEnd();
    }
    add_changes_in({from, at});
    searched_.resize(closed.first_searched);
    searched_.emplace_back(start, at);
  }
  if (!open_.empty()) return;
  changes_.clear();
  searched_.clear();
}

}  // namespace glyphcc
