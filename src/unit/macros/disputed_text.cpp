// Marks the text that the compiler may read otherwise than Clang has.
#include "unit/macros/disputed_text.h"

#include "source/outline.h"

namespace glyphcc {
namespace {

bool is_read_once(const File& header) {
  return header.lexed.traits.pragma_once ||
         !outline_of(header.text, Outline::Parts::directives).guard.empty();
}

}  // namespace

DisputedText::DisputedText(const LoadedFiles& files,
                           const std::vector<std::pair<Position, Position>>& conditionals)
    : is_whole_(files.size()) {
  for (const auto& [begin, end] : conditionals) {
    ++depths_[begin];
    --depths_[end];
  }
  int total = 0;
  for (auto& [where, depth] : depths_) depth = total += depth;

  std::vector<FileIndex> pending;
  std::set<FileIndex> asked;
  const auto add = [&](const Include& include, bool even_if_read) {
    const std::optional<FileIndex> target = include.target.file;
    if (!target || include.is_test() || is_whole_[*target] != 0 ||
        (!even_if_read && files[*target].is_live({})))
      return;
    is_whole_[*target] = 1;
    pending.push_back(*target);
  };
  for (const FileIndex index : files.indices()) pending.push_back(index);
  while (!pending.empty()) {
    const FileIndex index = pending.back();
    pending.pop_back();
    const File& file = files[index];
    for (const Include& include : file.lexed.includes) {
      if (!has({index, include.range.begin})) continue;
      const std::optional<FileIndex> target = include.is_test() ? std::nullopt : include.target.file;
      const bool is_unseen = !file.is_live(include.range.begin) || may_be_read_again(index);
      const bool is_again = target && is_unseen && asked.insert(*target).second &&
                            files[*target].is_live({}) && !is_read_once(files[*target]);
      if (is_again) read_again_.insert(*target);
      add(include, is_again);
    }
    for (const auto& [header, is_disputed] : file.choices) {
      if (has({index, header.range.begin}) || (is_disputed && file.is_live(header.range.begin)))
        add(header, is_disputed);
    }
  }
}

bool DisputedText::has(Position at) const {
  const auto after = depths_.upper_bound(at);
  return is_whole_[at.file] != 0 || (after != depths_.begin() && std::prev(after)->second > 0);
}

Strings DisputedText::macros_of_headers(const LoadedFiles& files) const {
  Strings names;
  for (const FileIndex index : files.indices()) {
    if (is_whole_[index] == 0) continue;
    const Outline outline = outline_of(files[index].text, Outline::Parts::directives);
    for (const Directive& directive : outline.directives) {
      if (is_listed(directive.name, "define undef")) names.emplace_back(directive.subject());
    }
  }
  sort_unique(names);
  return names;
}

}  // namespace glyphcc
