// The definitions stay where Clang has printed them, so no line moves.
#include "compilers/nvcc/host/pragma_macros.h"

#include <algorithm>
#include <set>

#include "source/outline.h"
#include "text/source_map.h"

namespace glyphcc {

SecondText with_pragma_macros(const std::string& text, const Unit& unit) {
  const Outline outline = outline_of(text);
  std::set<std::string_view> in_code;
  for (const Word& word : outline.code) in_code.insert(word.text);
  std::multimap<std::string_view, Words> definitions;
  for (const Directive& directive : outline.directives) {
    if (directive.name == "define" && !directive.operands.empty())
      definitions.emplace(directive.subject(), Words(directive.operands).subspan(1));
  }
  // `-dD` says nothing of `pop_macro`.
  const bool pops =
      std::ranges::any_of(unit.files, [](const File& file) { return contains(file.text, "pop_macro"); });

  std::set<std::string_view> needed;
  std::multimap<size_t, std::string> errors;
  for (const Directive& pragma : outline.directives) {
    if (pragma.name != "pragma" || pragma.operands.empty() ||
        is_listed(pragma.subject(), "omp mark region endregion"))
      continue;
    // The words before the arguments name the pragma.
    const bool has_family = is_listed(pragma.subject(), "GCC clang STDC") && pragma.operands.size() > 1;
    for (std::vector<Word> unread(pragma.operands.begin() + (has_family ? 2 : 1), pragma.operands.end());
         !unread.empty();) {
      const std::string_view word = unread.back().text;
      unread.pop_back();
      const auto [first, last] = definitions.equal_range(word);
      if (is_listed(word, "# ## __COUNTER__") || (first != last && (pops || in_code.contains(word)))) {
        errors.emplace(pragma.range.begin.value(),
                       concat("this unit needs two steps behind 'wrap', and in the second '", word,
                              "' could change the pragma's meaning; write its arguments out"));
        break;
      }
      if (!needed.insert(word).second) continue;
      for (auto one = first; one != last; ++one)
        unread.insert(unread.end(), one->second.begin(), one->second.end());
    }
  }

  Rewriter rewriter(text, Mapping::drop);
  for (const Directive& directive : outline.directives) {
    const std::string_view name = directive.subject();
    if (!is_listed(directive.name, "define undef") || name.empty() || needed.contains(name)) continue;
    // An older Clang would expand its own `linux` and `unix` again, wherever the user has undone those.
    const bool may_be_its_own = name.front() >= 'a' && name.front() <= 'z';
    rewriter.replace(directive.range, may_be_its_own ? concat("#undef ", name) : "");
  }
  return {std::move(rewriter).finish().text, as_log(text, errors)};
}

}  // namespace glyphcc
