// Follows the macros and branches that are disputed: those on which Clang and the compiler may disagree.
//
// The two answer questions such as `__has_builtin` in their own ways, and the prelude defines some macros as
// themselves because their value is not known. A condition that uses either is disputed. So is each macro
// that one of its branches defines or undefines, and in turn each condition that uses such a macro.
//
// Clang obeys three things that NVRTC passes over: `#elifdef`, `__VA_OPT__` before C++20, and `pop_macro` in
// a
// `_Pragma`. So what they decide is disputed too.
//
// Where the flags are not known, so is a condition that uses a name which the unit has not defined.
#pragma once

#include <optional>
#include <vector>

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringSet.h>

#include "base/strings.h"

namespace glyphcc {

/// Whether `macro` expands to its own name and nothing else.
bool is_identity(const clang::MacroInfo& macro, const clang::IdentifierInfo* name);

/// The text of the `_Pragma` on which the preprocessor is starting.
std::string_view pragma_operator_text(const clang::Preprocessor& preprocessor);

class Disputes : public clang::PPCallbacks {
 public:
  /// `macros` are disputed from the start. `guards` are the macros of the unit's include guards, if its flags
  /// are not known.
  Disputes(const clang::Preprocessor& preprocessor, const Strings& macros,
           const std::optional<Strings>& guards)
      : preprocessor_(preprocessor), flags_unknown_(guards.has_value()) {
    names_.insert(macros.begin(), macros.end());
    if (guards) guards_.insert(guards->begin(), guards->end());
  }

  /// Whether the compiler may expand this macro to something else.
  [[nodiscard]] bool has(llvm::StringRef name) const;

  /// Whether the compiler may have another meaning for a name in a condition.
  [[nodiscard]] bool is_open(llvm::StringRef name) const;

  /// The conditionals in which the compiler may take another branch.
  [[nodiscard]] const std::vector<clang::SourceRange>& conditionals() const { return conditionals_; }

 private:
  using Location = clang::SourceLocation;
  using Name = const clang::Token&;
  using Definition = const clang::MacroDefinition&;

  struct Conditional {
    bool disputed = false;
    size_t first_change = 0;    ///< In `changes_`.
    size_t first_searched = 0;  ///< In `searched_`.
  };

  void MacroExpands(Name name, Definition definition, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override;
  void Defined(Name name, Definition /*definition*/, clang::SourceRange /*range*/) override { test(name); }
  void If(Location /*at*/, clang::SourceRange condition, ConditionValueKind /*value*/) override;
  void Ifdef(Location /*at*/, Name name, Definition /*definition*/) override { open_on(name); }
  void Ifndef(Location /*at*/, Name name, Definition /*definition*/) override { open_on(name); }
  void Elif(Location /*at*/, clang::SourceRange condition, ConditionValueKind value,
            Location /*start*/) override;
  void Elifdef(Location /*at*/, Name /*name*/, Definition /*definition*/) override { dispute_branch(); }
  void Elifndef(Location /*at*/, Name /*name*/, Definition /*definition*/) override { dispute_branch(); }
  void Endif(Location at, Location start) override;
  void PragmaDirective(Location /*at*/, clang::PragmaIntroducerKind introducer) override;
  void MacroDefined(Name name, const clang::MacroDirective* directive) override;
  void MacroUndefined(Name name, Definition /*definition*/,
                      const clang::MacroDirective* /*directive*/) override {
    change(name);
  }

  void test(Name name);
  void open_on(Name name);
  void dispute_branch();
  void change(Name name);
  void add_changes_in(clang::SourceRange range);
  [[nodiscard]] std::string text_of(clang::SourceRange range) const;
  /// Whether the condition that has just been read is disputed.
  bool end_condition(clang::SourceRange condition);

  const clang::Preprocessor& preprocessor_;
  bool flags_unknown_;
  llvm::StringSet<> names_, guards_;
  bool condition_disputed_ = false;
  std::vector<Conditional> open_;
  std::vector<clang::SourceRange> conditionals_;
  std::vector<llvm::StringRef> changes_;      ///< The macros that the open conditionals define or undefine.
  std::vector<clang::SourceRange> searched_;  ///< The outermost disputed conditionals within the open ones.
};

}  // namespace glyphcc
