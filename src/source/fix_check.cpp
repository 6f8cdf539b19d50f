// A repair may join its neighbours where the eye had joined them already, as in `1e−5`, `p−>x` and a name
// with an invisible character. It may not make a comment, a splice or a literal that it does not itself
// spell.
#include "source/fix_check.h"

#include <algorithm>

#include "source/tokens.h"

namespace glyphcc {
namespace {

using Kind = Token::Kind;

/// One replacement, by its offsets in the repaired text.
struct Change {
  size_t repair = 0;
  size_t begin = 0, end = 0;
};

/// Whether a sign at `at` in a number follows a hexadecimal `E`, which is a digit and no exponent.
bool follows_hex_digit(std::string_view number, size_t at) {
  return at > 2 && contains("+-", number.substr(at, 1)) && contains("xX", number.substr(1, 1)) &&
         contains("eE", number.substr(at - 1, 1));
}

/// What is wrong with a token that holds the new text `fresh`, at `at`, and also something else.
const char* objection(Kind kind, std::string_view token, size_t at, std::string_view fresh) {
  const char* const joins = "it would join two tokens into one";
  switch (kind) {
    case Kind::word: return nullptr;
    case Kind::number: return !fresh.empty() && follows_hex_digit(token, at) ? joins : nullptr;
    case Kind::comment:
      if (at != 0 || fresh != "//") return "it would start a comment";
      return contains(token, "\n") ? "the comment would take in the next line" : nullptr;
    case Kind::string:
    case Kind::character: {
      const bool delimits = at == token.find_first_of("\"'") || at == token.find_last_of("\"'");
      return delimits && (fresh == "\"" || fresh == "'") ? nullptr : "it would become part of a literal";
    }
    case Kind::unknown:
      return token.find_first_of("\"'") == std::string_view::npos ? nullptr : "it would leave a literal open";
    default: return fresh.empty() || token == "++" || token == "--" ? joins : nullptr;
  }
}

bool makes_splice(std::string_view text, const Change& change) {
  const std::string_view before = text.substr(0, change.begin);
  const bool is_blank = trim(text.substr(change.begin, change.end - change.begin)).empty();
  if (!is_blank || splice_length(concat('\\', text.substr(change.end, 256))) == 0) return false;
  const size_t last = before.find_last_not_of(" \t");
  return last != std::string_view::npos && text[last] == '\\';
}

/// Sets `objections` for the repairs that go wrong in `text`, and tells whether there were any. Of those in
/// one token only the first is blamed, since it may be the reason that the others are there.
bool judge(const std::string& text, const std::vector<Change>& changes, Strings& objections) {
  bool found = false;
  Lexer lexer(text);
  Token token = lexer.next();
  size_t previous_end = 0;
  size_t blamed_end = 0;
  for (const Change& change : changes) {
    while (token.kind != Kind::end && token.range.end.value() <= change.begin) {
      previous_end = token.range.end.value();
      token = lexer.next();
    }
    if (change.begin < blamed_end) continue;
    const size_t begin = token.range.begin.value();
    const size_t end = token.kind == Kind::end ? text.size() : token.range.end.value();
    const std::string_view fresh = std::string_view(text).substr(change.begin, change.end - change.begin);
    const char* wrong = nullptr;
    if (token.kind == Kind::end) {  // Clang gives no token for a comment that is never closed.
      if (text.find("/*", previous_end) < change.end) wrong = "it would start a comment";
    } else if (begin < change.begin || (begin < change.end && end > change.end)) {
      wrong =
          objection(token.kind, token.range.in(text), change.begin - std::min(begin, change.begin), fresh);
    }
    if (wrong) blamed_end = end;
    if (!wrong && makes_splice(text, change)) wrong = "it would join the next line to this one";
    if (wrong) objections[change.repair] = wrong;
    found = found || wrong != nullptr;
  }
  return found;
}

}  // namespace

Strings check_repairs(const std::string& text, const std::vector<std::vector<Replacement>>& repairs) {
  Strings objections(repairs.size());
  std::vector<std::pair<const Replacement*, size_t>> all;
  for (size_t repair = 0; repair < repairs.size(); ++repair) {
    for (const Replacement& one : repairs[repair]) all.emplace_back(&one, repair);
  }
  if (all.empty()) return objections;
  std::ranges::sort(all, {}, [](const auto& one) { return std::pair(one.first->range.begin, one.second); });

  constexpr int most_rounds = 32;  // Leaving one repair out changes how the text after it is lexed.
  for (int round = 0; round < most_rounds; ++round) {
    std::string repaired;
    std::vector<Change> changes;
    SourceOffset copied;
    for (const auto& [replacement, repair] : all) {
      if (!objections[repair].empty() || replacement->range.begin < copied) continue;
      repaired += SourceRange{copied, replacement->range.begin}.in(text);
      changes.push_back({repair, repaired.size(), repaired.size() + replacement->text.size()});
      repaired += replacement->text;
      copied = replacement->range.end;
    }
    repaired += text_from(text, copied);
    if (!judge(repaired, changes, objections)) return objections;
  }
  std::ranges::replace(objections, std::string(), std::string("too many other repairs go wrong"));
  return objections;
}

}  // namespace glyphcc
