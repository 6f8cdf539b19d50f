// Tokens and the lexer, with helpers for line splices and universal character names.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "base/strings.h"
#include "text/source_map.h"

namespace glyphcc {

struct Token {
  enum class Kind : uint8_t {
    end,
    word,  ///< An identifier, with whatever non-ASCII characters Clang lets into one.
    number,
    string,
    character,
    comment,
    hash,
    paste,
    open,  ///< `(`, `[` or `{`
    close,
    punctuation,
    unknown,  ///< A stray character, or a quote with the rest of its line if nothing closes it.
  };
  SourceRange range;
  Kind kind = Kind::end;
  bool starts_line = false;
  bool spliced = false;     ///< It holds a line splice or a trigraph.
  bool ascii_word = false;  ///< It is known to hold only ASCII letters, digits, `_` and `$`.
};

struct LexerOptions {
  bool trigraphs = false;
};

/// Clang's raw lexer over one file: every branch, with comments, and no preprocessing.
///
/// OpenCL is lexed as C++ too, since only that has the mathematical identifiers.
class Lexer {
 public:
  /// `text` must outlive the lexer.
  explicit Lexer(const std::string& text, LexerOptions options = {});
  ~Lexer();

  /// The same tokens as `next_from_clang`, but the commonest are read here: Clang searches its Unicode
  /// tables for each character of each name.
  Token next() {
    if (taken_ == ready_) read_ahead();
    return ahead_[taken_++];
  }

  /// `next` reads ahead, so call `seek` before changing from either of these functions to the other.
  Token next_from_clang();

  /// Continues at `offset`, in the middle of a line.
  void seek(SourceOffset offset);

  /// One byte as translation phase 2 sees it, past splices and trigraphs; moves `at` beyond it.
  char read(SourceOffset& at) const;

  /// The text of `range` as phase 2 sees it.
  [[nodiscard]] std::string cleaned(SourceRange range) const;

  /// Like `cleaned`, for a literal. The body of a raw string stays as it is.
  [[nodiscard]] std::string literal_spelling(SourceRange range) const;

 private:
  void read_ahead();

  const std::string& text_;
  std::array<Token, 32> ahead_;
  size_t taken_ = 0, ready_ = 0;
  SourceOffset at_;  ///< The end of the last token that was read.
  bool at_line_start_ = true;
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether a byte may go to a compiler as it is.
constexpr bool is_plain(char c) { return is_ascii(c) && c != '\0' && c != '\x1A'; }

/// The length of the line splice at the start of `text`, blanks before its newline included, or 0.
size_t splice_length(std::string_view text);

/// Appends splices to `text` until it has as many lines as `old`, which it is going to replace.
std::string with_lines_of(std::string_view old, std::string text);

/// Reads the universal character name at the start of `text`, in any of its four forms, and gives
/// its length. That is 0 if there is none, or if it names no character.
size_t read_ucn(std::string_view text, char32_t& c);

/// `word` with its universal character names as UTF-8, and without the splices between its characters.
std::string unescaped(std::string_view word);

/// The name that a word without splices stands for, however it is written: UTF-8 in NFC.
std::string name_of(std::string_view word);

}  // namespace glyphcc
