// Rewrites names, literals and comments in ASCII, and reports the Unicode faults in them.
#pragma once

#include <array>
#include <string>

#include <llvm/ADT/CachedHashString.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/StringSaver.h>

#include "source/normalize.h"
#include "source/tokens.h"

namespace glyphcc {

/// The half of `normalize` that rewrites one token at a time and reports its hazards. It knows
/// nothing of directives or of neighbouring tokens. Tokens must come in order.
class TokenRewriter {
 public:
  TokenRewriter(const std::string& text, const Dialect& dialect, Lexer& lexer, Normalized& result);

  /// Rewrites a word, a number or an unknown token. Returns false if all of it is read as blanks.
  bool word(const Token& token) {
    constexpr size_t shortest_mangled = 6;
    const size_t size = token.range.size();
    return (token.ascii_word && size < shortest_mangled && size <= dialect_.limits.identifier_length) ||
           study_word(token, Extent::may_read_on);
  }
  void literal(const Token& token, LiteralUse use, Literal facts);
  void comment(const Token& token);

  /// Text that is only ever shown to people, such as that of `#error`.
  void prose(SourceRange range);

  /// Leaves `range` exactly as it is.
  void keep(SourceRange range);

  /// What lies between two tokens, where Clang skips NUL as if it were a space.
  void gap(SourceRange range);

  /// Adds a finding with the present `reach`. A flood of one kind is cut off.
  void report(Finding finding);

  /// Reports a fault after which the rest of the file is not worth reading.
  void stop(Finding finding);
  [[nodiscard]] bool stopped() const { return stopped_; }

  /// The end of the last edit, which may lie beyond the last token.
  [[nodiscard]] SourceOffset cursor() const { return rewriter_.cursor(); }
  Rewritten finish() &&;

  Reach reach = Reach::always;

 private:
  struct Character {
    char32_t value;
    SourceRange range;
  };
  std::vector<Character> characters(SourceRange range) const;
  /// How much text a fault that starts in a word may cover.
  enum class Extent : uint8_t {
    token_only,
    may_read_on,  ///< It may take in text after the token, and the lexer is then moved past that.
  };
  bool study_word(const Token& token, Extent extent);
  bool plain_name(SourceRange range);
  bool escape_plain_name(std::string_view text, std::string& out);
  bool rewrite_word(SourceRange range, Token::Kind kind, Extent extent);
  std::string name(std::span<const Character> letters);
  bool odd_character(const Character& character);
  bool curly_quotes(const Character& opening);
  bool pasted_comment(const Character& first);
  void unclosed_quote(SourceRange range);
  void undecodable_at(SourceOffset offset);
  void check_bidi(SourceRange range);
  void check_hidden_line_end(SourceRange comment);
  void note_name(std::string_view spelling, SourceRange range);
  void note_ascii_name(std::string_view spelling, SourceRange range);

  /// Replaces `range`, keeping its line count.
  void replace(SourceRange range, std::string_view text);
  [[nodiscard]] std::string_view safe_blank(SourceOffset at, std::string_view blank) const;
  void poison(SourceRange range) { replace(range, "@"); }
  void tighten_splices(SourceOffset until);
  void find_loose_splice(SourceOffset from);

  const std::string& text_;
  const Dialect& dialect_;
  Lexer& lexer_;
  Normalized& result_;
  Rewriter rewriter_;
  llvm::BumpPtrAllocator memory_;
  llvm::DenseSet<llvm::CachedHashStringRef> names_;  ///< In the text, or in `memory_`.

  /// What ICU said of the characters that were seen last, by their low bits.
  struct Verdict {
    char32_t character = 0;
    bool may_start = false, may_continue = false;
  };
  std::array<Verdict, 1024> verdicts_{};
  /// A cache of short names that `names_` already holds, with their ASCII spellings. A hash picks the slot.
  struct RecentName {
    using Key = __uint128_t;  ///< Those bytes, in little-endian order; 0 for no name.
    Key key = 0;
    std::string ascii;
  };
  std::array<RecentName, 128> recent_names_{};
  std::string scratch_;
  SourceRange loose_splice_;  ///< The next blanks between a backslash and a newline.
  SourceOffset content_end_;  ///< From here on, the text holds only blanks, NUL and Ctrl-Z.
  std::optional<bool> valid_utf8_;
  std::array<uint32_t, check_count> reported_{};
  bool stopped_ = false;
};

}  // namespace glyphcc
