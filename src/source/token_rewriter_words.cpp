// Names, and the characters that have no place in code.
//
// Clang's raw lexer takes `a−b` for one identifier and `1−2` for one number, so each such token is
// taken apart again here, a character at a time.
#include <algorithm>
#include <cstring>

#include "source/token_rewriter.h"
#include "text/lookalikes.h"
#include "text/mangling.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

constexpr char32_t ctrl_z = 0x1A;

bool is_ascii_code(char32_t c) { return c < 0x80 && c != ctrl_z; }

/// The ASCII quote that `c` stands for, or 0.
char quote_of(char32_t c) {
  if ((c >= 0x201C && c <= 0x201F) || c == 0xFF02) return '"';
  return (c >= 0x2018 && c <= 0x201B) || c == 0xFF07 ? '\'' : '\0';
}

std::string did_you_mean(std::string_view ascii) {
  return ascii == "'" ? "; did you mean \"'\"?" : concat("; did you mean '", ascii, "'?");
}

}  // namespace

bool TokenRewriter::study_word(const Token& token, Extent extent) {
  const std::string_view text = token.range.in(text_);
  if (text.size() > dialect_.limits.identifier_length && token.kind != Token::Kind::unknown &&
      reach != Reach::never) {
    stop({Check::identifier_length, token.range,
          concat("this name is longer than ", dialect_.limits.identifier_length,
                 " bytes; raise the limit with --max-identifier-length")});
    poison(token.range);
    return true;
  }
  const bool is_name = token.kind == Token::Kind::word && !token.spliced;
  if (is_name && !token.ascii_word && plain_name(token.range)) return true;
  if (token.ascii_word ||
      (!token.spliced && std::ranges::all_of(text, [](char c) { return is_plain(c) && c != '\\'; }))) {
    if (is_name && text.size() >= 6) note_ascii_name(text, token.range);
    return true;
  }
  if (token.kind == Token::Kind::unknown &&
      (contains(text, "\"") || contains(text, "'") || text.starts_with("/"))) {
    unclosed_quote(token.range);
    return true;
  }
  return rewrite_word(token.range, token.kind, extent);
}

// Rewrites the usual non-ASCII name, which is short, is written as UTF-8, and has nothing to report. Returns
// false for any other. Names repeat, so most are found in `recent_names_`.
bool TokenRewriter::plain_name(SourceRange range) {
  const std::string_view text = range.in(text_);
  RecentName::Key key{};
  const bool is_short = text.size() <= sizeof key && end_of(text_) - range.begin >= sizeof key;
  if (is_short) {
    std::memcpy(&key, text.data(), sizeof key);
    key &= ~RecentName::Key{} >> (8 * (sizeof key - text.size()));
  }
  constexpr uint64_t mixer = 0x9E3779B97F4A7C15;
  RecentName& recent =
      recent_names_[(static_cast<uint64_t>(key ^ (key >> 61)) * mixer >> 32) % recent_names_.size()];
  if (!is_short || recent.key != key) {
    recent.key = 0;
    if (!escape_plain_name(text, recent.ascii)) return false;
    note_name(text, range);
    if (reach != Reach::never) recent.key = key;
  }
  if (loose_splice_.end <= range.begin) tighten_splices(range.begin);
  rewriter_.replace(range, recent.ascii);
  return true;
}

bool TokenRewriter::escape_plain_name(std::string_view text, std::string& out) {
  constexpr size_t longest = 128;
  if (text.size() > longest) return false;
  char ascii[longest * longest_escape];
  char* end = ascii;
  for (size_t at = 0; at < text.size();) {
    if (is_word(text[at])) {
      *end++ = text[at++];
      continue;
    }
    const char32_t c = next_character(text, at);
    if (c < 0x80 || c == undecodable) return false;
    Verdict& verdict = verdicts_[c % verdicts_.size()];
    if (verdict.character != c) {
      const bool plain = is_stable_under_nfc(c) && !is_invisible(c);
      verdict = {c, plain && starts_name(c), plain && continues_name(c)};
    }
    if (!(end == ascii ? verdict.may_start : verdict.may_continue)) return false;
    end = write_escape(end, c, dialect_.style);
  }
  out.assign(ascii, end - ascii);
  return out.size() != text.size();
}

void TokenRewriter::note_name(std::string_view spelling, SourceRange range) {
  if (reach == Reach::never) return;
  const llvm::CachedHashStringRef key(spelling);
  if (names_.contains(key)) return;
  const bool is_written_so = spelling.begin() == range.in(text_).begin();
  names_.insert(is_written_so ? key : llvm::CachedHashStringRef(llvm::StringSaver(memory_).save(key.val())));
  result_.names.push_back({std::string(spelling), range});
}

void TokenRewriter::note_ascii_name(std::string_view spelling, SourceRange range) {
  if (looks_mangled(spelling)) note_name(spelling, range);
}

std::vector<TokenRewriter::Character> TokenRewriter::characters(SourceRange range) const {
  std::string bytes;
  std::vector<SourceRange> origins;
  for (SourceOffset at = range.begin; at < range.end;) {
    const SourceOffset begin = at;
    const char c = lexer_.read(at);
    if (at > range.end) break;
    bytes += c;
    origins.push_back({byte_at(text_, at - 1) == c ? at - 1 : begin, at});
  }
  std::vector<Character> out;
  for (size_t at = 0; at < bytes.size();) {
    const size_t begin = at;
    char32_t c = 0;
    const size_t length = read_ucn(std::string_view(bytes).substr(at), c);
    if (length != 0 && c >= 0x80) {
      at += length;
    } else {
      c = next_character(bytes, at);
    }
    out.push_back({c, {origins[begin].begin, origins[at - 1].end}});
  }
  return out;
}

bool TokenRewriter::rewrite_word(SourceRange range, Token::Kind kind, Extent extent) {
  const bool is_number = kind == Token::Kind::number;
  const bool may_read_on = extent == Extent::may_read_on;
  const std::vector<Character> all = characters(range);
  bool blank = true;
  for (size_t i = 0; i < all.size() && !stopped_;) {
    size_t end = i;
    while (end < all.size()) {
      const char32_t c = all[end].value;
      if (!is_ascii_code(c) && (c == undecodable || !(end == i ? starts_name(c) : continues_name(c)))) break;
      ++end;
    }
    if (end == i) {
      if (may_read_on && (curly_quotes(all[i]) || pasted_comment(all[i]))) return true;
      blank = !odd_character(all[i++]) && blank;
      continue;
    }
    const SourceRange piece{all[i].range.begin, all[end - 1].range.end};
    std::string ascii = name(std::span(all).subspan(i, end - i));
    // `1_ξ+2` must not become `1__u03BE+2`, which is one number with an exponent.
    SourceOffset after = piece.end;
    if (is_number && all[end - 1].value >= 0x80 && ascii.ends_with('E') &&
        contains("+-", std::string(1, lexer_.read(after)))) {
      ascii += ' ';
    }
    if (!ascii.empty()) replace(piece, ascii);
    blank = false;
    i = end;
  }
  return !blank;
}

// Gives nothing for a name that needs no change.
std::string TokenRewriter::name(std::span<const Character> letters) {
  const SourceRange range{letters.front().range.begin, letters.back().range.end};
  std::string written;
  for (const Character& letter : letters) append_utf8(written, letter.value);
  if (is_ascii(written)) {
    note_ascii_name(written, range);
    return {};
  }
  const std::string spelling = to_nfc(written);
  if (spelling != written) {
    const auto differing = std::ranges::mismatch(written, spelling).in1 - written.begin();
    size_t at = 0;
    char32_t culprit = 0;
    while (at < written.size() && (std::cmp_less_equal(at, differing) || culprit < 0x80))
      culprit = next_character(written, at);
    report({.check = Check::non_nfc,
            .range = range,
            .message = concat("'", spelling, "' is written with ", describe(culprit),
                              ", which is not Normalization Form C; it is read as the composed name"),
            .fixes = {{range, spelling}},
            .certain = true});
    result_.for_clang.push_back({range, with_lines_of(range.in(text_), spelling)});
  }
  for (const Character& letter : letters) {
    if (letter.value < 0x80 || !is_invisible(letter.value)) continue;
    report({Check::invisible_in_name,
            letter.range,
            concat(describe(letter.value), " cannot be seen, yet it is part of this name"),
            {},
            {{letter.range, ""}}});
  }
  note_name(spelling, range);
  return escape_name(spelling, dialect_.style);
}

// Returns false for a character that is read as a blank.
bool TokenRewriter::odd_character(const Character& character) {
  const auto [c, range] = character;
  const std::string_view preceding = text_before(text_, range.begin);
  const std::string_view following = text_from(text_, range.end);
  const auto blank = [&](std::string_view with) {
    with = safe_blank(character.range.begin, with);
    replace(character.range, with);
    result_.for_clang.push_back({character.range, std::string(with)});
    return false;
  };
  if (c == ctrl_z && range.begin >= content_end_) return blank("");
  if (c == undecodable) {
    undecodable_at(range.begin);
  } else if (is_odd_space(c)) {
    // The fix removes a byte-order mark only after a blank. Elsewhere the mark may keep two words apart.
    const bool needless =
        c == 0xFEFF && (preceding.empty() || trim(preceding.substr(preceding.size() - 1)).empty());
    report({Check::odd_space,
            range,
            concat(describe(c), " is read as a space"),
            {},
            {{range, needless ? "" : " "}},
            c != 0x2028 && c != 0x2029 && c != 0x85});
    return blank(" ");
  } else if (c == ctrl_z) {
    report({Check::invisible_character, range,
            "U+001A (Ctrl-Z) ends the file for some compilers, but text follows it"});
  } else if (is_invisible(c)) {
    report({.check = Check::invisible_character,
            .range = range,
            .message = concat(describe(c), " is invisible, and not allowed in code"),
            .fixes = {{range, ""}},
            .certain = true});
  } else if (const auto meant = lookalike(c)) {
    Finding finding{
        Check::lookalike_character, range,
        concat(describe(c), is_word(meant->ascii[0]) ? " is not an ASCII digit" : " is not an operator",
               did_you_mean(meant->ascii))};
    // The fix is not certain if it would make a comment of `a ×/ b`, or a decrement of `a −−b`.
    const auto joins = [&](char neighbour, char own) {
      return (neighbour == own && contains("-+/", {&own, 1})) || (neighbour == '/' && own == '*') ||
             (neighbour == '*' && own == '/');
    };
    const bool repeated = following.starts_with(range.in(text_)) || preceding.ends_with(range.in(text_));
    const bool joins_before = !preceding.empty() && joins(preceding.back(), meant->ascii.front());
    const bool joins_itself = repeated && joins(meant->ascii[0], meant->ascii[0]);
    // `1÷2` is a half to its writer, and `1/2` is 0.
    const size_t before = preceding.find_last_not_of(" \t");
    const size_t after = following.find_first_not_of(" \t");
    const bool is_fraction = meant->ascii == "/" && before != std::string::npos &&
                             is_digit(preceding[before]) && after != std::string::npos &&
                             is_digit(following[after]);
    finding.certain = meant->certain && !is_fraction && !joins_before && !joins_itself &&
                      !joins(byte_at(text_, range.end), meant->ascii.back());
    finding.fixes.push_back({range, meant->ascii});
    report(std::move(finding));
  } else {
    report({Check::stray_character, range,
            concat(describe(c), continues_name(c) ? " cannot start a name"
                                                  : " is not allowed in a name, and is not an operator")});
  }
  poison(range);
  result_.for_clang.push_back({range, "@"});
  return true;
}

// Some PDF manuals set each `/` as U+2215, so that a pasted comment is not one.
bool TokenRewriter::pasted_comment(const Character& first) {
  constexpr std::string_view slashes = "\u2215\u2215";
  if (!text_from(text_, first.range.begin).starts_with(slashes)) return false;
  const SourceRange opening{first.range.begin, first.range.begin + slashes.size()};
  report({.check = Check::lookalike_character,
          .range = opening,
          .message = concat(describe(first.value), " does not open a comment", did_you_mean("//")),
          .fixes = {{opening, "//"}},
          .certain = true});
  const SourceRange line{opening.begin, end_of_line(text_, opening.end)};
  poison(line);
  result_.for_clang.push_back({line, "@"});
  lexer_.seek(line.end);
  return true;
}

// `“done”` is one fault, whatever stands between the quotes.
bool TokenRewriter::curly_quotes(const Character& opening) {
  const char quote = quote_of(opening.value);
  if (quote == '\0') return false;
  constexpr size_t farthest = 4096;
  const std::string_view line = text_from(text_, opening.range.end).substr(0, farthest);
  for (size_t at = 0; at < line.size() && line[at] != '\n';) {
    const SourceOffset begin = opening.range.end + at;
    const char32_t c = next_character(line, at);
    if (c == '\\' && at < line.size() && is_ascii(line[at]) && line[at] != '\n') ++at;
    if (c != static_cast<char32_t>(quote) && quote_of(c) != quote) continue;
    const SourceRange whole{opening.range.begin, opening.range.end + at};
    Finding finding{Check::lookalike_character, opening.range,
                    concat(describe(opening.value), " does not open a literal", did_you_mean({&quote, 1}))};
    finding.fixes.push_back({opening.range, {quote}});
    if (c >= 0x80) finding.fixes.push_back({{begin, whole.end}, {quote}});
    // With more quotes on the line, this one may be part of the text, as in “say "hi"”.
    const std::string_view rest = line.substr(at, line.find('\n', at) - at);
    // U+201A also looks like a comma, and after a digit an apostrophe would join two numbers.
    const bool after_digit =
        opening.range.begin > SourceOffset() && is_digit(byte_at(text_, opening.range.begin - 1));
    const bool may_be_other = quote == '\'' && (c == 0x201A || after_digit);
    finding.certain = !may_be_other && (c >= 0x80 || !contains(rest, quote == '"' ? "\u201D" : "\u2019"));
    report(std::move(finding));
    poison(whole);
    result_.for_clang.push_back({whole, "@"});
    lexer_.seek(whole.end);
    return true;
  }
  return false;
}

// The compiler refuses this wherever it matters, so only a curly closing quote needs explaining.
void TokenRewriter::unclosed_quote(SourceRange range) {
  const std::string_view text = range.in(text_);
  const size_t open = text.starts_with('/') ? std::string_view::npos : text.find_first_of("\"'");
  for (size_t at = open; at < text.size();) {
    const SourceOffset begin = range.begin + at;
    const char32_t c = next_character(text, at);
    if (c == undecodable) {
      undecodable_at(begin);
      break;
    }
    if (quote_of(c) != text[open]) continue;
    const SourceRange closing{begin, range.begin + at};
    report({Check::lookalike_character,
            closing,
            concat(describe(c), " does not close a literal", did_you_mean(text.substr(open, 1))),
            {},
            {{closing, {text[open]}}},
            !contains(text.substr(at), closing.in(text_))});
    break;
  }
  prose(range);
}

}  // namespace glyphcc
