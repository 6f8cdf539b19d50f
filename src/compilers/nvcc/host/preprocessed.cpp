// The text has been through a preprocessor, so no macro or branch is left to guess at.
#include "compilers/nvcc/host/preprocessed.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compilers/nvcc/preview.h"
#include "explain/line_markers.h"
#include "source/name_strings.h"
#include "source/tokens.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

constexpr std::string_view name_pragma = "#pragma glyphcc_name ";

bool lies_in_marker(std::string_view text, SourceOffset offset) {
  constexpr size_t longest_start = sizeof "#line 4294967295 ";
  const size_t from = offset.value() - std::min<size_t>(offset.value(), longest_start);
  const size_t line_end = text_before(text, offset).substr(from).rfind('\n');
  if (line_end == std::string_view::npos && from != 0) return false;
  return is_line_marker(text.substr(from + line_end + 1));
}

using NameTest = std::function<bool(std::string_view)>;

/// `spellings` has the names so far, by their spelling in the second step.
std::string errors_of(std::string_view text, const Normalized& lexed, const NameTest& is_refused,
                      MangledNames& spellings) {
  std::multimap<size_t, std::string> errors;
  const auto add = [&](Check check, SourceRange range, std::string_view message) {
    if (!lies_in_marker(text, range.begin))
      errors.emplace(range.begin.value(), concat(message, " [-W", info(check).name, ']'));
  };
  for (const Finding& finding : lexed.findings) {
    if (info(finding.check).severity == Severity::error && concerns_real_preprocessors(finding.check))
      add(finding.check, finding.range, finding.message);
  }
  for (const Name& name : lexed.names) {
    if (!is_ascii(name.spelling) && !is_refused(name.spelling)) continue;
    const auto earlier = spellings.emplace(escape_name(name.spelling), name.spelling).first;
    if (earlier->second == name.spelling) continue;
    add(Check::mangled_collision, name.first,
        concat("'", name.spelling, "' and '", earlier->second,
               "' would become one name in ASCII; rename one of them"));
  }
  return errors.empty() ? "" : as_log(text, errors);
}

/// Calls `visit` with the range of each word in `range`, which is part of a literal. A string within that is
/// data.
void for_each_word(std::string_view text, SourceRange range, const std::function<void(SourceRange)>& visit) {
  SourceOffset begin = range.begin;
  bool is_data = false;
  for (SourceOffset at = begin; at < range.end;) {
    const std::string_view rest = SourceRange{at, range.end}.in(text);
    char32_t c = 0;
    if (const size_t length = is_word(rest[0]) || !is_ascii(rest[0]) ? 1 : read_ucn(rest, c)) {
      at += length;
      continue;
    }
    if (begin < at && !is_data) visit({begin, at});
    if (rest.starts_with('"') || rest.starts_with("\\\"")) is_data = !is_data;
    const size_t octal_end = std::min<size_t>(rest.find_first_not_of("01234567", 1), 4);
    begin = at += rest[0] == '\\' ? std::max<size_t>(octal_end, 2) : 1;
  }
  if (begin < range.end && !is_data) visit({begin, range.end});
}

/// `text` with each name replaced by what `rename(name, is_in_string)` gives, unless that is empty. The names
/// are identifiers, the suffixes of literals, and the words in the strings of `asm` and its kin.
std::string renamed(const std::string& text,
                    const std::function<std::string(std::string_view, bool)>& rename) {
  Rewriter rewriter(text, Mapping::drop);
  const auto visit = [&](SourceRange range, bool is_in_string, std::string_view after = {}) {
    const std::string name = range.size() == 0 ? "" : rename(range.in(text), is_in_string);
    if (!name.empty()) rewriter.replace(range, concat(name, after));
  };
  NameStrings strings;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    const auto [begin, end] = token.range;
    const std::string_view spelling = token.range.in(text);
    if (token.starts_line && is_line_marker(text_from(text, begin))) {
      lexer.seek(end_of_line(text, begin));
      continue;
    }
    const bool holds_names = strings.take(spelling);
    if (token.kind == Token::Kind::word || token.kind == Token::Kind::unknown) {
      visit(token.range, false);
    } else if (token.kind == Token::Kind::number) {
      // The blank keeps `1_ξ+2` from becoming one number with an exponent.
      visit({begin + std::min(spelling.find('_'), spelling.size()), end}, false, " ");
    } else if (token.kind == Token::Kind::string || token.kind == Token::Kind::character) {
      const LiteralParts parts = split_literal(spelling);
      const SourceOffset body = begin + (parts.body.begin() - spelling.begin());
      if (holds_names)
        for_each_word(text, {body, body + parts.body.size()}, [&](SourceRange word) { visit(word, true); });
      visit({end - parts.suffix.size(), end}, false);
    }
  }
  return std::move(rewriter).finish().text;
}

/// Whether a raw string or a comment may start in `text`. Only in those can a line just look like a marker.
bool may_hide_markers(std::string_view text) {
  for (size_t at = text.find("R\""); at != std::string_view::npos; at = text.find("R\"", at + 1)) {
    if (at == 0 || !is_word(text[at - 1]) || contains("8uUL", text.substr(at - 1, 1))) return true;
  }
  return contains(text, "/*");
}

/// The start of `text` that can be lexed by itself: up to a marker that enters or leaves a file, or follows
/// a statement. The host's half that nvcc writes has only the latter.
std::string_view first_stretch(std::string_view text) {
  for (size_t at = text.find('#', 1); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (text[at - 1] != '\n') continue;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const bool follows_statement = trim(text.substr(0, at)).ends_with(';') && contains(line, "\"");
    if (is_line_marker(line) && (follows_statement || contains(line, "\" 1") || contains(line, "\" 2")))
      return may_hide_markers(text.substr(0, at)) ? text : text.substr(0, at);
  }
  return text;
}

/// The parts of file names in line markers that are not UTF-8.
std::set<std::string> undecodable_names(std::string_view text) {
  std::set<std::string> names;
  for (const std::string_view line : split(text, '\n')) {
    if (!is_line_marker(line)) continue;
    const size_t begin = line.find('"') + 1;
    std::string path = narrow_value({.body = line.substr(begin, line.rfind('"') - begin)});
    if (is_utf8(path)) continue;
    std::ranges::replace_if(path, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '/');
    for (const std::string_view name : split(path, '/')) {
      if (!is_utf8(name)) names.emplace(name);
    }
  }
  return names;
}

/// A file's name may be any bytes, and so may `__FILE__`. The lexer is shown ASCII in their place.
std::string with_names_hidden(std::string_view text, const std::set<std::string>& names) {
  std::string shown(text);
  for (const std::string& name : names) {
    for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
      shown.replace(at, name.size(), name.size(), '@');
  }
  return shown;
}

size_t find_trigraph(std::string_view text, size_t from) {
  size_t at = text.find("??", from);
  while (at != std::string_view::npos &&
         (at + 2 == text.size() || !contains("=/'()!<>-", text.substr(at + 2, 1))))
    at = text.find("??", at + 1);
  return at;
}

}  // namespace

// Nearly all of the text is the system's headers, which a scan shows to need no lexing.
SecondText mangle_preprocessed(std::string_view text, const Limits& limits, const NameTest& is_refused) {
  const std::set<std::string> odd_names = is_utf8(text) ? std::set<std::string>() : undecodable_names(text);
  SecondText result;
  result.text.reserve(text.size() + text.size() / 8);
  const auto mangle = [&](std::string_view word, bool is_in_string) -> std::string {
    if (is_clean(word) || !is_refused(word)) return {};
    const std::string name = name_of(word);
    // In a string, a C++ symbol has the lengths of its names, which change too.
    const std::string quoted = is_in_string ? rewrite_literal({.body = name}, LiteralUse::assembly) : "";
    const std::string ascii = is_in_string ? quoted.substr(1, quoted.size() - 2) : escape_name(name);
    result.names.emplace(ascii, name);
    return with_lines_of(word, ascii);
  };
  MangledNames spellings;
  while (!text.empty()) {
    const std::string_view stretch = first_stretch(text);
    text.remove_prefix(stretch.size());
    if (is_clean(stretch) && !looks_mangled(stretch)) {
      result.text += stretch;
      continue;
    }
    const Normalized lexed = normalize(with_names_hidden(stretch, odd_names), {.limits = limits});
    result.errors += errors_of(stretch, lexed, is_refused, spellings);
    result.text += renamed(std::string(stretch), mangle);
  }
  for (const auto& [ascii, name] : spellings) {
    if (ascii == name) result.ascii_names.push_back(name);
  }
  return result;
}

std::string with_lines_in_front(std::string text, std::string_view lines) {
  if (lines.empty()) return text;
  if (!is_line_marker(text)) return concat(lines, text);
  // The first marker names the unit. GCC takes a second one that ends in two slashes for its working folder.
  const size_t second = text.find('\n') + 1;
  const size_t third = text.find('\n', second) + 1;
  const size_t at = std::string_view(text).substr(0, third).ends_with("//\"\n") ? third : second;
  return text.insert(at, concat("# 1 \"<glyphcc>\" 3\n", lines, text.substr(0, second)));
}

std::string name_pragmas(const MangledNames& names) {
  std::string lines;
  for (const auto& [ascii, name] : names) lines += concat(name_pragma, ascii, ' ', quote(name), '\n');
  return lines;
}

MangledNames names_in_pragmas(std::string_view text) {
  MangledNames names;
  for (size_t at = text.find(name_pragma); at != std::string_view::npos;
       at = text.find(name_pragma, at + 1)) {
    const std::string_view rest = text.substr(at + name_pragma.size());
    const std::string_view line = trim(rest.substr(0, rest.find('\n')));
    const size_t blank = line.find(" \"");
    if (at > 0 && text[at - 1] == '\n' && blank != std::string_view::npos)
      names.emplace(line.substr(0, blank), narrow_value(split_literal(line.substr(blank + 1))));
  }
  return names;
}

std::string with_names_restored(const std::string& text, const MangledNames& names) {
  std::string rest = text;
  for (size_t at = 0; (at = rest.find(concat('\n', name_pragma), at)) != std::string::npos;) {
    ++at;
    const size_t size = rest.find('\n', at) - at;
    rest.replace(at, size, size, ' ');
  }
  const auto restore = [&](std::string_view word, bool /*is_in_string*/) {
    const auto found = contains(word, "_") ? names.find(word) : names.end();
    return found == names.end() ? "" : found->second;
  };
  std::string restored;
  for (std::string_view unread = rest; !unread.empty();) {
    const std::string_view stretch = first_stretch(unread);
    unread.remove_prefix(stretch.size());
    restored += looks_mangled(stretch) ? renamed(std::string(stretch), restore) : stretch;
  }
  return restored;
}

std::string as_log(std::string_view text, const std::multimap<size_t, std::string>& errors) {
  std::string log;
  auto next = errors.begin();
  for_each_marked_line(text, [&](const std::string& file, uint32_t number, std::string_view line) {
    for (; next != errors.end() && std::cmp_less_equal(next->first, line.end() - text.begin()); ++next)
      log += concat(file.empty() ? "<source>" : file, ':', number, ": error: ", next->second, '\n');
  });
  return log;
}

std::string without_trigraphs(std::string text) {
  size_t at = find_trigraph(text, 0);
  if (at == std::string::npos) return text;
  Rewriter rewriter(text, Mapping::drop);
  Lexer lexer(text);
  for (Token token = lexer.next(); at != std::string::npos; at = find_trigraph(text, at + 1)) {
    const SourceOffset second(at + 1);
    while (token.kind != Token::Kind::end && token.range.end <= second) token = lexer.next();
    const bool is_literal = token.kind == Token::Kind::string || token.kind == Token::Kind::character;
    if (!is_literal || !split_literal(token.range.in(text)).raw)
      rewriter.replace({second, second}, is_literal ? "\\" : " ");
  }
  return std::move(rewriter).finish().text;
}

}  // namespace glyphcc
