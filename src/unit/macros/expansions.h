// Watches the preprocessor's output for the literals that macros stringify, join or give a prefix.
//
// The lexical pass spells each literal for the use that it can see. This finds the uses that it could not,
// and `settle.h` acts on them.
#pragma once

#include <map>
#include <vector>

#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseSet.h>

#include "source/name_strings.h"
#include "unit/clang_view.h"
#include "unit/macros/disputes.h"
#include "unit/macros/settle.h"

namespace clang {
class MacroArgs;
class MacroInfo;
}  // namespace clang

namespace glyphcc {

/// The names that the tokens so far plainly declare. It may miss some.
class DeclaredNames {
 public:
  void take(const clang::Token& token);
  [[nodiscard]] bool has(const clang::IdentifierInfo* name) const { return names_.contains(name); }

 private:
  llvm::DenseSet<const clang::IdentifierInfo*> names_;
  bool expects_name_ = false;
  bool follows_keyword_ = false;  ///< With only `*` and `&` since.
  bool is_in_enum_ = false;
};

class ExpansionWatcher {
 public:
  ExpansionWatcher(ClangView& view, clang::Preprocessor& preprocessor, const Disputes& disputes);

  /// Each token that the preprocessor gives, in order, up to and with the end of the file.
  void token(const clang::Token& token);

  /// The macro `name` was expanded at `range`.
  void macro(std::string_view name, clang::SourceRange range, const clang::MacroInfo& definition,
             const clang::MacroArgs* arguments);

  /// The preprocessor starts on the pragma of a `_Pragma`.
  void pragma_operator();

  /// It is whole once the end of the file has been given to `token`.
  [[nodiscard]] SeenLiterals take_seen() { return std::move(seen_); }

  /// Whether a place is in an invocation that has been watched, and that the compiler is sure to expand
  /// alike.
  [[nodiscard]] bool has_judged(Position position) const;

 private:
  /// The text that one macro invocation in a file takes up, with those that it runs on into.
  struct Invocation {
    clang::SourceLocation begin, end;  ///< `end` is just past it.
    bool opaque = false;               ///< It has a side effect, or the compiler's tokens may differ.
    bool is_disputed = false;          ///< A macro in it may have another definition.
    bool stringifies = false;          ///< `#` is applied to something that sanitizing changes.

    /// A pasted token does not tell where its pieces were written, so they are kept here, by their
    /// spelling without prefix and suffix. Each says whether it has a prefix of its own.
    std::map<std::string, std::map<Position, bool>> operands;
  };
  struct Item {
    clang::Token token;
    int invocation = -1;
    LiteralUse use = LiteralUse::narrow;
  };
  enum class Side { left, right };

  /// Whether `text` has a `__func__` that is going to be rewritten; see `function_macro.h`.
  [[nodiscard]] bool has_wrapped_name(std::string_view text) const;
  void record(const Invocation& invocation);

  /// Whether the compiler may have replaced an operand of `#` or `##` on its way through another macro.
  [[nodiscard]] bool may_have_been_macro(const clang::Token& operand, bool is_pasted) const;

  /// Records `token`, if it is a literal, as the operand on that side of a `##`.
  void note_operand(const clang::Token& token, Side side);
  void flush();
  void assign_uses();
  void study(std::span<const Item> items);
  void study_literal(const Item& item, Expansion& expansion);
  [[nodiscard]] std::string spell(std::span<const Item> items, bool& faithful) const;
  [[nodiscard]] std::string spell(const Item& item) const;
  [[nodiscard]] std::optional<Position> find_literal(const clang::Token& token) const;

  ClangView& view_;
  const Disputes& disputes_;
  LoadedFiles& files_;
  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;

  std::vector<Item> window_;  ///< Tokens since the last that ended every string and invocation.
  std::vector<Invocation> invocations_;
  NameStrings name_strings_;
  DeclaredNames declared_;

  /// The last non-ASCII string that was read with each text. One that `#` has made has no position.
  std::map<std::string, std::optional<Position>> last_strings_;

  /// The end of each invocation, and whether any reading of it was disputed.
  std::map<Position, std::pair<SourceOffset, bool>> watched_;
  SeenLiterals seen_;
};

}  // namespace glyphcc
