// Reads the outline of a file that mentions `__has_include`, or a library's own macro for it.
#include "source/header_tests.h"

#include <algorithm>

#include "source/outline.h"

namespace glyphcc {
namespace {

bool mentions_has_include(std::string_view text) {
  return contains(text, "has_include") || contains(text, "HAS_INCLUDE");
}

/// A macro that is itself named like `__has_include` may hand on its argument, since its own calls are looked
/// at in turn.
bool tests_computed_name(Words words, const Definition& within) {
  for (size_t at = 0; at + 2 < words.size(); ++at) {
    if (!mentions_has_include(words[at].text) || words[at + 1].text != "(") continue;
    const Words rest = words.subspan(at + 2);
    const Words name(rest.begin(), std::ranges::find(rest, ")", &Word::text));
    const auto is_parameter = [&](const Word& word) { return within.parameter(word.text).has_value(); };
    const bool is_handed_on = name.size() == 1 && is_parameter(name.front());
    if (opens_header_name(rest.front().text) ? std::ranges::any_of(name, is_parameter)
                                             : !is_handed_on || !mentions_has_include(within.name))
      return true;
  }
  return false;
}

}  // namespace

HeaderTests header_tests_of(const std::string& text) {
  if (!mentions_has_include(text)) return {};
  const Outline outline = outline_of(text, Outline::Parts::directives);
  HeaderTests tests;
  for (const Directive& directive : outline.directives) {
    tests.has_computed_name |= directive.has_condition() && tests_computed_name(directive.operands, {});
    if (!is_listed(directive.name, "if elif define")) continue;
    for (const Word& word : directive.operands) {
      const std::string_view rest = SourceRange{word.range.begin, directive.range.end}.in(text);
      const size_t end = opens_header_name(rest) ? rest.find_first_of(">\" ", 1) : std::string_view::npos;
      if (end != std::string_view::npos && end > 1 && rest[end] != ' ')
        tests.names.emplace_back(rest.substr(1, end - 1));
    }
  }
  for (const Definition& one : outline.definitions)
    tests.has_computed_name |= tests_computed_name(one.body, one);
  return tests;
}

}  // namespace glyphcc
