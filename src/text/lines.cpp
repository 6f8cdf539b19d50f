#include "text/lines.h"

#include <algorithm>

#include "text/unicode.h"

namespace glyphcc {
namespace {

/// A line is shown whole up to this many bytes, and clipped to about as many beyond.
constexpr size_t longest_excerpt = 240;

size_t character_start(std::string_view text, size_t at) {
  for (int back = 0; back < 3 && at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80; ++back) --at;
  return at;
}

}  // namespace

Lines::Lines(std::string_view text) : text_(text), starts_{0} {
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    starts_.push_back(at + 1);
  }
}

uint32_t Lines::line_of(uint32_t offset) const {
  return std::ranges::upper_bound(starts_, offset) - starts_.begin();
}

std::string_view Lines::text(uint32_t line) const {
  const size_t end = line < count() ? starts_[line] - 1 : text_.size();
  return text_.substr(start(line), end - start(line));
}

Place Lines::place(std::string_view file, SourceRange range) const {
  Place place;
  place.file = place.physical_file = file;
  place.line = place.physical_line = line_of(range.begin);
  const std::string_view line = text(place.line);
  const size_t begin = std::min<size_t>(range.begin - start(place.line), line.size());
  const size_t end = std::clamp<size_t>(range.end - start(place.line), begin, line.size());
  place.column = begin + 1;
  place.end_column = end + 1;
  place.utf16_column = utf16_length(line.substr(0, begin)) + 1;
  place.utf16_end_column = place.utf16_column + utf16_length(line.substr(begin, end - begin));

  size_t from = 0;
  size_t to = line.size();
  if (line.size() > longest_excerpt) {
    from = character_start(line, begin - std::min(begin, longest_excerpt / 4));
    to = character_start(line, std::min(line.size(), begin + longest_excerpt / 4));
  }
  place.excerpt = line.substr(from, to - from);
  place.excerpt_column = from + 1;
  place.excerpt_continues = to < line.size();
  return place;
}

}  // namespace glyphcc
