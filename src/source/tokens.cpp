// Clang's raw lexer, with a quicker path for the commonest tokens.
#include "source/tokens.h"

#include <algorithm>
#include <array>
#include <utility>

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Unicode.h>

#include "text/unicode.h"

namespace glyphcc {
namespace {

const clang::LangOptions& language(LexerOptions chosen) {
  const auto make = [](LexerOptions wanted) {
    auto* options = new clang::LangOptions;  // Never freed: threads may lex while the process ends.
    options->CPlusPlus = options->CPlusPlus11 = options->CPlusPlus14 = options->CPlusPlus17 = true;
    options->LineComment = options->Digraphs = options->DollarIdents = true;
    options->RawStringLiterals = options->HexFloats = true;
    options->Trigraphs = wanted.trigraphs;
    return options;
  };
  static const clang::LangOptions* const both[] = {make({.trigraphs = false}), make({.trigraphs = true})};
  return *both[chosen.trigraphs];
}

Token::Kind classify(clang::tok::TokenKind kind) {
  using enum Token::Kind;
  namespace tok = clang::tok;
  switch (kind) {
    case tok::raw_identifier: return word;
    case tok::numeric_constant: return number;
    case tok::comment: return comment;
    case tok::hash: return hash;
    case tok::hashhash: return paste;
    case tok::l_paren:
    case tok::l_square:
    case tok::l_brace: return open;
    case tok::r_paren:
    case tok::r_square:
    case tok::r_brace: return close;
    case tok::unknown: return unknown;
    case tok::eof: return end;
    default:
      if (tok::isStringLiteral(kind)) return string;
      return tok::isLiteral(kind) ? character : punctuation;
  }
}

/// The classes of byte by which `read_simple_token` reads a token. It leaves `unknown` ones to Clang.
enum class Byte : uint8_t { unknown, blank, letter, digit, high, open, close, separator, sign };

constexpr std::array<Byte, 256> byte_classes = [] {
  std::array<Byte, 256> table{};
  for (size_t c = 0; c < table.size(); ++c) {
    if (is_word(static_cast<char>(c))) table[c] = is_digit(static_cast<char>(c)) ? Byte::digit : Byte::letter;
    if (c >= 0x80) table[c] = Byte::high;
  }
  const auto set = [&](std::string_view bytes, Byte kind) {
    for (const char c : bytes) table[c] = kind;
  };
  set(" \t\n", Byte::blank);
  set("([{", Byte::open);
  set(")]}", Byte::close);
  set(",;", Byte::separator);
  set("+-*/%=<>!~&|^:", Byte::sign);
  return table;
}();

Byte class_of(char c) { return byte_classes[static_cast<uint8_t>(c)]; }

/// Whether `c` certainly ends a name or a whole number. A quote, a dot or a splice may go on with one.
bool ends_word(char c) { return class_of(c) == Byte::blank || class_of(c) >= Byte::open; }

}  // namespace

struct Lexer::State {
  std::string_view text;
  const clang::LangOptions& options;
  clang::Lexer lexer;
  /// Characters that were seen to start a name, by their low bits.
  std::array<char32_t, 256> name_starts{};

  State(const std::string& source, const clang::LangOptions& language)
      : text(source),
        options(language),
        lexer({}, language, source.c_str(), source.c_str(), source.c_str() + source.size()) {}

  /// Stops at the first character that is not certainly part of the name.
  [[gnu::always_inline]] const char* skip_name(const char* at, Token& token) {
    for (;;) {
      while (class_of(*at) == Byte::letter || class_of(*at) == Byte::digit) ++at;
      if (class_of(*at) != Byte::high) return at;
      size_t next = at - text.begin();
      const char32_t c = next_character(text, next);
      char32_t& known = name_starts[c % name_starts.size()];
      if (known != c && (c == undecodable || !starts_name(c))) return at;
      known = c;
      token.ascii_word = false;
      at = text.begin() + next;
    }
  }

  /// Gives the end of the token at `begin`, and sets its kind; or null, if it takes Clang to tell.
  [[gnu::always_inline]] const char* read_simple_token(const char* begin, Token& token) {
    const Byte first = class_of(*begin);
    const char* end = begin + 1;
    token.ascii_word = first <= Byte::high;
    if (first == Byte::letter || first == Byte::high) {
      token.kind = Token::Kind::word;
      end = skip_name(begin, token);
      return ends_word(*end) || *end == '.' ? end : nullptr;
    }
    if (first == Byte::digit) {
      token.kind = Token::Kind::number;
      while (class_of(*end) == Byte::digit) ++end;
      return ends_word(*end) ? end : nullptr;
    }
    token.kind = first == Byte::open    ? Token::Kind::open
                 : first == Byte::close ? Token::Kind::close
                                        : Token::Kind::punctuation;
    return first == Byte::unknown || (first == Byte::sign && class_of(*end) != Byte::blank) ? nullptr : end;
  }
};

Lexer::Lexer(const std::string& text, LexerOptions options)
    : text_(text), state_(std::make_unique<State>(text, language(options))) {
  state_->lexer.SetCommentRetentionState(true);
}

Lexer::~Lexer() = default;

void Lexer::read_ahead() {
  const char* const text = text_.c_str();
  const char* begin = text + at_.value();
  size_t count = 0;
  for (bool starts_line = at_line_start_; count < ahead_.size(); starts_line = false) {
    begin += *begin == ' ' ? 1 : 0;  // Without a branch, since whether one follows is anybody's guess.
    for (; class_of(*begin) == Byte::blank; ++begin) starts_line |= *begin == '\n';
    Token& token = ahead_[count];
    const char* const end = state_->read_simple_token(begin, token);
    if (!end) break;
    token.range = {SourceOffset(begin - text), SourceOffset(end - text)};
    token.starts_line = starts_line;
    token.spliced = false;
    begin = end;
    ++count;
  }
  if (count == 0) {
    ahead_[count++] = next_from_clang();
  } else {
    seek(ahead_[count - 1].range.end);
  }
  taken_ = 0;
  ready_ = count;
}

Token Lexer::next_from_clang() {
  clang::Token raw;
  state_->lexer.seek(at_.value(), std::exchange(at_line_start_, false));
  state_->lexer.LexFromRawLexer(raw);
  at_ = SourceOffset(state_->lexer.getCurrentBufferOffset());
  Token token{
      {at_ - raw.getLength(), at_}, classify(raw.getKind()), raw.isAtStartOfLine(), raw.needsCleaning()};
  if (token.spliced) {  // Clang starts a token at the splices before it.
    while (const size_t length = splice_length(token.range.in(text_))) token.range.begin += length;
  }
  return token;
}

void Lexer::seek(SourceOffset offset) {
  at_ = offset;
  taken_ = ready_ = 0;
  at_line_start_ = false;
}

char Lexer::read(SourceOffset& at) const {
  const auto [c, size] = clang::Lexer::getCharAndSizeNoWarn(text_.c_str() + at.value(), state_->options);
  at += size;
  return c;
}

std::string Lexer::cleaned(SourceRange range) const {
  std::string out;
  for (SourceOffset at = range.begin; at < range.end;) {
    const char c = read(at);
    if (at <= range.end) out += c;
  }
  return out;
}

std::string Lexer::literal_spelling(SourceRange range) const {
  const std::string_view written = range.in(text_);
  const size_t open = written.find_first_of("\"'") + 1;
  const std::string head = cleaned({range.begin, range.begin + open});
  return head.ends_with("R\"") ? concat(head, written.substr(open)) : cleaned(range);
}

std::string with_lines_of(std::string_view old, std::string text) {
  // What was once a raw string has its splices in the right places already.
  if (contains(old, "\n") && replace_all(old, "\\n\\\n", "\\n") == text) return std::string(old);
  for (auto lost = std::ranges::count(old, '\n') - std::ranges::count(text, '\n'); lost > 0; --lost)
    text += "\\\n";
  return text;
}

size_t splice_length(std::string_view text) {
  if (!text.starts_with('\\')) return 0;
  const size_t end = text.find_first_not_of(" \t\f\v", 1);
  return end != std::string_view::npos && text[end] == '\n' ? end + 1 : 0;
}

size_t read_ucn(std::string_view text, char32_t& c) {
  if (text.size() < 4 || text[0] != '\\' || (text[1] != 'u' && text[1] != 'U' && text[1] != 'N')) return 0;
  size_t length = text[1] == 'u' ? 6 : 10;
  llvm::StringRef body = text.substr(2, length - 2);
  if (text[2] == '{' && text[1] != 'U') {
    constexpr size_t longest_name = 128;
    length = text.substr(0, longest_name).find('}') + 1;
    if (length == 0) return 0;
    body = text.substr(3, length - 4);
  } else if (text[1] == 'N' || text.size() < length) {
    return 0;
  }
  uint32_t value = 0;
  if (text[1] == 'N') {
    const auto named = llvm::sys::unicode::nameToCodepointStrict(body);
    if (!named) return 0;
    value = *named;
  } else if (body.getAsInteger(16, value)) {
    return 0;
  }
  c = value;
  return value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF) ? 0 : length;
}

std::string unescaped(std::string_view word) {
  std::string name;
  for (size_t at = 0; at < word.size();) {
    char32_t c = 0;
    if (const size_t splice = splice_length(word.substr(at))) {
      at += splice;
    } else if (const size_t length = read_ucn(word.substr(at), c)) {
      append_utf8(name, c);
      at += length;
    } else {
      name += word[at++];
    }
  }
  return name;
}

std::string name_of(std::string_view word) {
  const std::string name = unescaped(word);
  return is_ascii(name) ? name : to_nfc(name);
}

}  // namespace glyphcc
