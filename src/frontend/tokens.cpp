#include "frontend/tokens.h"

#include <algorithm>

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Unicode.h>

#include "support/strings.h"

namespace glyphcc {
namespace {

const clang::LangOptions& language(bool trigraphs) {
  const auto make = [](bool with_trigraphs) {
    auto* options = new clang::LangOptions;  // Never freed: threads may lex while the process ends.
    options->CPlusPlus = options->CPlusPlus11 = options->CPlusPlus14 = options->CPlusPlus17 = true;
    options->LineComment = options->Digraphs = options->DollarIdents = true;
    options->RawStringLiterals = options->HexFloats = true;
    options->Trigraphs = with_trigraphs;
    return options;
  };
  static const clang::LangOptions* const both[] = {make(false), make(true)};
  return *both[trigraphs];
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

}  // namespace

struct Lexer::State {
  const std::string& text;
  const clang::LangOptions& options;
  clang::Lexer lexer;

  State(const std::string& source, const clang::LangOptions& language)
      : text(source),
        options(language),
        lexer({}, language, source.c_str(), source.c_str(), source.c_str() + source.size()) {}
};

Lexer::Lexer(const std::string& text, bool trigraphs)
    : state_(std::make_unique<State>(text, language(trigraphs))) {
  state_->lexer.SetCommentRetentionState(true);
  state_->lexer.seek(0, /*IsAtStartOfLine=*/true);  // Or it would skip a second byte-order mark.
}

Lexer::~Lexer() = default;

Token Lexer::next() {
  clang::Token raw;
  state_->lexer.LexFromRawLexer(raw);
  const SourceOffset end = state_->lexer.getCurrentBufferOffset();
  Token token{
      classify(raw.getKind()), {end - raw.getLength(), end}, raw.isAtStartOfLine(), raw.needsCleaning()};
  if (token.spliced) {  // Clang starts a token at the splices before it.
    while (const size_t length = splice_length(token.range.in(state_->text))) token.range.begin += length;
  }
  return token;
}

void Lexer::seek(SourceOffset offset) { state_->lexer.seek(offset, /*IsAtStartOfLine=*/false); }

char Lexer::read(SourceOffset& at) const {
  const auto [c, size] = clang::Lexer::getCharAndSizeNoWarn(state_->text.c_str() + at, state_->options);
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
  const std::string_view written = range.in(state_->text);
  const size_t open = written.find_first_of("\"'") + 1;
  const std::string head = cleaned({range.begin, static_cast<SourceOffset>(range.begin + open)});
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

}  // namespace glyphcc
