// Compares two versions of a document by their lines.
#include "tools/lsp/line_diff.h"

#include <algorithm>

namespace glyphcc::lsp {
namespace {

std::string_view line_of(const Text& text, uint32_t line) { return text.line(line - 1).in(text.bytes()); }

/// How many more braces these lines open than they close, and the fewest on the way; nothing if they have a
/// directive, or the start or end of a comment.
std::optional<std::pair<int, int>> braces_of(const Text& text, uint32_t first, uint32_t end) {
  int depth = 0, least = 0;
  for (uint32_t line = first; line < end; ++line) {
    const std::string_view bytes = line_of(text, line);
    if (contains_any(bytes, "#|%:|/*|*/")) return std::nullopt;
    for (const char c : bytes) {
      depth += int{c == '{'} - int{c == '}'};
      least = std::min(least, depth);
    }
  }
  return std::pair(depth, least);
}

}  // namespace

LineDiff::LineDiff(const Text& before, const Text& after)
    : before_(before), after_(after), old_end_(before.line_count() + 1), new_end_(after.line_count() + 1) {
  while (first_ < std::min(old_end_, new_end_) && line_of(before, first_) == line_of(after, first_)) ++first_;
  while (first_ < std::min(old_end_, new_end_) &&
         line_of(before, old_end_ - 1) == line_of(after, new_end_ - 1)) {
    --old_end_;
    --new_end_;
  }
}

std::optional<uint32_t> LineDiff::find_same(uint32_t old_line) const {
  if (old_line < first_) return old_line;
  if (old_line >= old_end_) return old_line - old_end_ + new_end_;
  // Between two edits that lie far apart, most lines are as they were.
  const std::string_view wanted = line_of(before_, old_line);
  for (uint32_t distance = 0; distance < std::max(old_end_, new_end_) - first_; ++distance) {
    for (const uint32_t line : {old_line + distance, old_line - distance}) {
      if (has_changed(line) && line_of(after_, line) == wanted) return line;
    }
  }
  return std::nullopt;
}

LineDiff::Moved LineDiff::move(uint32_t old_line) const {
  if (const auto same = find_same(old_line)) return {*same};
  // An edited line has most likely moved as far as the unchanged one above it. Blank lines are no guide.
  constexpr uint32_t farthest = 20;
  uint32_t guess = old_line;
  for (uint32_t above = old_line - 1; above >= first_ && old_line - above <= farthest; --above) {
    const auto same = trim(line_of(before_, above)).size() > 1 ? find_same(above) : std::nullopt;
    if (!same) continue;
    guess = *same + (old_line - above);
    break;
  }
  return {std::clamp(guess, first_, std::max(first_, new_end_ - 1)), false};
}

Change LineDiff::change() const {
  const auto braces = braces_of(after_, first_, new_end_);
  // Where lines were only removed, the change lies between two that remain.
  return {.first_line = first_,
          .last_line = new_end_ - 1,
          .is_local = braces && braces == braces_of(before_, first_, old_end_)};
}

}  // namespace glyphcc::lsp
