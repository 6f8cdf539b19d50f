// A file's directives, macros and code as the lexer sees them: in every branch, whichever the preprocessor
// takes.
#pragma once

#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/file_index.h"
#include "text/offsets.h"

namespace glyphcc {

struct Word {
  std::string_view text;
  SourceRange range;
  bool gives_names = false;  ///< It stands where a string holds names; see name_strings.h.
};

using Words = std::span<const Word>;

/// Whether `text` starts as a header's name does, and so needs no macro to make one.
inline bool opens_header_name(std::string_view text) {
  return text.starts_with('<') || text.starts_with('"');
}

struct Directive {
  std::string name;   ///< Such as `define`. Empty for a lone `#`.
  SourceRange hash;   ///< Its `#` or `%:`.
  SourceRange range;  ///< From there to the end of its last token or comment.
  std::vector<Word> operands;

  /// 1 if it opens a conditional, and -1 if it closes one.
  [[nodiscard]] int nesting() const { return int{name.starts_with("if")} - int{name == "endif"}; }
  [[nodiscard]] bool has_condition() const { return name.starts_with("if") || name.starts_with("elif"); }
  [[nodiscard]] bool ends_branch() const { return name.starts_with("el") || name == "endif"; }
  [[nodiscard]] bool includes() const { return name.starts_with("include") || name == "import"; }

  /// The first operand, such as the macro of `#define`, `#undef` or `#ifdef`; empty if there is none.
  [[nodiscard]] std::string_view subject() const { return operands.empty() ? "" : operands.front().text; }

  /// The X of `#ifndef X` or `#if !defined(X)`; otherwise empty.
  [[nodiscard]] std::string_view absent_macro() const;

  /// What follows `#include`, or what each `__has_include` holds, where macros are to make a header's name of
  /// it.
  [[nodiscard]] std::vector<Words> computed_names() const;
};

/// `words` as `#` would join them: with one space wherever the source has blanks or comments.
std::string joined(Words words);

struct Definition {
  std::string_view name;
  std::vector<std::string_view> parameters;
  bool takes_arguments = false;
  bool variadic = false;
  SourceOffset offset;
  Words body;  ///< Its operators read `#` and `##`, even where they are written as digraphs.

  [[nodiscard]] std::optional<size_t> parameter(std::string_view word) const;

  /// The body without the parameters, which are not the text that a call gives them.
  [[nodiscard]] std::vector<Word> own_words() const;
};

/// A file's tokens, without comments and what is under `#if 0`. The file's text must outlive it.
struct Outline {
  enum class Parts : uint8_t { all, directives };

  std::vector<Directive> directives;
  std::vector<Definition> definitions;  ///< Their bodies lie in `directives`.
  std::vector<Word> code;               ///< Empty unless all parts were asked for.
  SourceOffset code_start = SourceOffset::max();

  /// The macro of an include guard around the whole file; empty if there is none.
  std::string_view guard;
  std::forward_list<std::string> names;  ///< The text of each word that is not written as its name.

  Outline() = default;
  Outline(Outline&&) = default;
  Outline& operator=(Outline&&) = default;
};

Outline outline_of(const std::string& text, Outline::Parts parts = Outline::Parts::all);

/// Each of `files` has a `text`.
PerFile<Outline> outlines_of(const auto& files, Outline::Parts parts = Outline::Parts::all) {
  PerFile<Outline> outlines;
  outlines.reserve(files.size());
  for (const auto& file : files) outlines.push_back(outline_of(file.text, parts));
  return outlines;
}

}  // namespace glyphcc
