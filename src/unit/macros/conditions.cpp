// Follows the words of each condition through the macros that they may expand to.
#include "unit/macros/conditions.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "source/code.h"
#include "source/tokens.h"
#include "unit/macros/flows.h"

namespace glyphcc {
namespace {

/// For each macro whose expansion may hold a name for which `is_wanted` holds: one such name.
std::unordered_map<std::string_view, std::string_view> macros_leading_to(
    const PerFile<Outline>& outlines, const std::function<bool(std::string_view)>& is_wanted) {
  std::unordered_map<std::string_view, std::vector<std::string_view>> users;
  std::vector<std::pair<std::string_view, std::string_view>> pending;
  for (const Definition* definition : definitions_of(outlines)) {
    for (const Word& word : definition->own_words()) {
      users[word.text].push_back(definition->name);
      if (is_wanted(word.text)) pending.emplace_back(definition->name, word.text);
    }
  }
  std::unordered_map<std::string_view, std::string_view> found;
  for (size_t next = 0; next < pending.size(); ++next) {
    const auto [macro, name] = pending[next];
    if (!found.emplace(macro, name).second) continue;
    for (const std::string_view user : users[macro]) pending.emplace_back(user, name);
  }
  return found;
}

/// Whether the directive at `at` is the `#ifndef` of an include guard, around the whole file or a part.
bool is_guard(const Outline& outline, size_t at) {
  const std::string_view macro = outline.directives[at].absent_macro();
  if (macro.empty() || at + 1 == outline.directives.size()) return false;
  const Directive& next = outline.directives[at + 1];
  return macro == outline.guard ||
         (next.name == "define" && next.subject() == macro && next.operands.size() == 1);
}

}  // namespace

bool is_identifier(std::string_view word) {
  return is_name(word) && word.find_first_of("\"'") == std::string_view::npos;
}

void for_each_change_of_macro(const Outline& outline,
                              const std::function<void(const Directive&, bool)>& visit) {
  std::vector<std::vector<std::string_view>> tested;   // By each conditional that is open.
  std::unordered_set<std::string_view> tested_before;  // An `#undef` comes too late for these.
  for (size_t at = 0; at < outline.directives.size(); ++at) {
    const Directive& directive = outline.directives[at];
    if (directive.nesting() > 0) tested.emplace_back();
    if (directive.nesting() < 0 && !tested.empty()) tested.pop_back();
    if (directive.has_condition() && !tested.empty() && !is_guard(outline, at)) {
      for (const Word& word : directive.operands)
        tested.back().push_back(*tested_before.insert(word.text).first);
    }
    if (!is_listed(directive.name, "define undef")) continue;
    const auto tests_it = [&](const auto& words) {
      return std::ranges::count(words, directive.subject()) != 0;
    };
    const bool is_late = directive.name == "undef" && tested_before.contains(directive.subject());
    visit(directive, !is_late && std::ranges::none_of(tested, tests_it));
  }
}

void for_each_tested_name(const PerFile<Outline>& outlines,
                          const std::function<bool(std::string_view)>& is_wanted,
                          const std::function<void(FileIndex, const Word&, std::string_view)>& visit) {
  const auto is_meant = [&](std::string_view word) {
    return !is_ascii(word) && is_identifier(word) && is_wanted(word);
  };
  const auto macros = macros_leading_to(outlines, is_meant);
  for (const FileIndex index : outlines.indices()) {
    const std::vector<Directive>& directives = outlines[index].directives;
    for (size_t at = 0; at < directives.size(); ++at) {
      if (!directives[at].has_condition() || is_guard(outlines[index], at)) continue;
      // An argument may be pasted into another name, or be a part of a header's.
      bool is_expanded = !directives[at].name.ends_with("def");
      bool is_header = false;
      for (const Word& word : directives[at].operands) {
        is_header = word.text.starts_with("__has_include") || (is_header && word.text != ")");
        if (is_header) continue;
        if (is_meant(word.text)) visit(index, word, word.text);
        if (is_expanded && macros.contains(word.text)) visit(index, word, macros.at(word.text));
        if (word.text != "(") is_expanded = word.text != "defined";
      }
    }
  }
}

std::set<std::string_view> tested_macros(const PerFile<Outline>& outlines) {
  std::unordered_multimap<std::string_view, const Definition*> unread;
  for (const Definition* definition : definitions_of(outlines)) unread.emplace(definition->name, definition);
  std::vector<Word> pending;
  for_each_tested_name(
      outlines, [](std::string_view) { return true; },
      [&](FileIndex, const Word& word, std::string_view) { pending.push_back(word); });
  std::set<std::string_view> names;
  for (size_t next = 0; next < pending.size(); ++next) {
    const std::string_view word = pending[next].text;
    if (!is_ascii(word)) names.insert(word);
    while (const auto one = unread.extract(word)) extend(pending, one.mapped()->own_words());
  }
  return names;
}

void add_settled_macros(const Outline& outline, std::set<std::string, std::less<>>& names) {
  for_each_change_of_macro(outline, [&](const Directive& directive, bool settles) {
    if (settles && !is_ascii(directive.subject())) names.emplace(directive.subject());
  });
}

}  // namespace glyphcc
