// The rough structure of a source file, for code that has no syntax tree to ask.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "text/offsets.h"

namespace glyphcc {

/// Whether a token is an identifier or a keyword.
constexpr bool is_name(std::string_view token) {
  return !token.empty() && !is_digit(token.front()) && (is_word(token.front()) || !is_ascii(token.front()));
}

/// The tokens of one file, less its comments and directives, for what can be told of code without parsing it.
/// The text must outlive this.
class Code {
 public:
  /// Brackets pair up only within one branch of each conditional. `first` is the first that is not `#if 0`.
  enum class Branches { all, first };

  explicit Code(const std::string& text, Branches branches = Branches::all);

  [[nodiscard]] size_t size() const { return tokens_.size(); }

  /// Empty for an index that no token has.
  [[nodiscard]] std::string_view word(size_t at) const { return at < size() ? range(at).in(text_) : ""; }
  [[nodiscard]] SourceRange range(size_t at) const { return tokens_[at].range; }

  /// The index of the first token that starts at or after `offset`.
  [[nodiscard]] size_t index_at(SourceOffset offset) const;

  /// The index just past the bracket that closes the one at `at`.
  [[nodiscard]] size_t after_brackets(size_t at, std::string_view open, std::string_view close) const;

  /// How many more of `open` there are than of `close`.
  [[nodiscard]] int surplus(std::string_view open, std::string_view close) const;

  /// A number that two places share if no `;`, `{` or `}` lies between them.
  [[nodiscard]] uint32_t statement_at(SourceOffset offset) const;

  /// A number that two places share if they are in one function, class or other member of a namespace.
  [[nodiscard]] uint32_t declaration_at(SourceOffset offset) const;

  /// Where `__device__` would go in the declaration of the function whose name is at `name`.
  [[nodiscard]] SourceOffset function_start(SourceOffset name) const;

  /// That function's body with its braces, or else the `;` that ends its declaration.
  [[nodiscard]] SourceRange function_body(SourceOffset name) const;

 private:
  struct Numbered {
    SourceRange range;
    uint32_t statement = 0;
    uint32_t declaration = 0;
  };
  void number_tokens();
  [[nodiscard]] Numbered nearest(SourceOffset offset) const;

  const std::string& text_;
  std::vector<Numbered> tokens_;
};

}  // namespace glyphcc
