// A file's macros and code as the lexer sees them: in every branch, whichever the preprocessor takes.
#pragma once

#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "unit/unit.h"

namespace glyphcc {

struct Word {
  std::string_view text;
  SourceRange range;
  bool gives_names = false;  ///< It stands where a string holds names; see name_strings.h.
};

using Words = std::span<const Word>;

struct Definition {
  std::string_view name;
  std::vector<std::string_view> parameters;
  bool takes_arguments = false;
  bool variadic = false;
  SourceOffset offset;
  bool is_live = false;
  std::vector<Word> body;

  [[nodiscard]] std::optional<size_t> parameter(std::string_view word) const;

  /// The body without the parameters, which are not the text that a call gives them.
  [[nodiscard]] std::vector<Word> own_words() const;
};

/// A file's tokens, without comments and `#if 0`. The file must outlive it.
struct Outline {
  std::vector<Definition> definitions;
  std::vector<Word> code;

  /// What follows each `#include`, and what each `__has_include` of a condition holds, if that starts with a
  /// name.
  std::vector<std::vector<Word>> computed_includes, computed_tests;
  std::vector<std::string_view> undefined;  ///< The names after `#undef`.
  std::forward_list<std::string> names;     ///< The text of each word that is not written as its name.
};

Outline outline_of(const File& file);

template <class Files>
PerFile<Outline> outlines_of(const Files& files) {
  PerFile<Outline> outlines;
  outlines.reserve(files.size());
  for (const File& file : files) outlines.push_back(outline_of(file));
  return outlines;
}

}  // namespace glyphcc
