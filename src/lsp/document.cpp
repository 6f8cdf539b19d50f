#include "lsp/document.h"

#include <algorithm>

#include "render/render.h"
#include "support/paths.h"
#include "text/unicode.h"

namespace glyphcc::lsp {

uint32_t length_in(Encoding encoding, std::string_view text) {
  if (encoding == Encoding::utf8) return text.size();
  if (encoding == Encoding::utf16) return utf16_length(text);
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

Text::Text(std::string bytes) : bytes_(std::move(bytes)), starts_{0} {
  for (uint32_t at = 0; at < bytes_.size(); ++at) {
    if (bytes_[at] == '\n' || (bytes_[at] == '\r' && bytes_[at + 1] != '\n')) starts_.push_back(at + 1);
  }
}

SourceRange Text::line(uint32_t index) const {
  const auto size = static_cast<uint32_t>(bytes_.size());
  if (index >= line_count()) return {size, size};
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  SourceRange range{starts_[index], index + 1 < line_count() ? starts_[index + 1] - 1 : size};
  if (index == 0 && bytes_.starts_with(mark)) range.begin += mark.size();
  if (range.in(bytes_).ends_with('\r')) --range.end;
  return range;
}

uint32_t Text::offset(Point point, Encoding encoding) const {
  const uint32_t end = line(point.line).end;
  size_t at = point.line < line_count() ? starts_[point.line] : end;
  for (uint32_t units = 0; at < end;) {
    size_t next = at;
    next_character(bytes_, next);
    units += length_in(encoding, std::string_view(bytes_).substr(at, next - at));
    if (units > point.character) break;
    at = next;
  }
  return at;
}

Point Text::point(uint32_t offset, Encoding encoding) const {
  const uint32_t index = std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1;
  return {index, length_in(encoding, SourceRange{starts_[index], offset}.in(bytes_))};
}

SourceRange Text::range(const Place& place) const {
  const SourceRange whole = line(std::max(place.physical_line, 1U) - 1);
  const auto at = [&](size_t column) {
    return whole.begin + static_cast<uint32_t>(std::min<size_t>(column, whole.end - whole.begin));
  };
  if (place.column == 0) return {at(whole.in(bytes_).find_first_not_of(" \t")), whole.end};
  return {at(place.column - 1), at(std::max(place.column, place.end_column) - 1)};
}

std::optional<std::string> path_of_uri(std::string_view uri) {
  if (!consume(uri, "file:")) return std::nullopt;
  if (!consume(uri, "//localhost")) consume(uri, "//");
  const std::string path = from_uri(uri);
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  return absolute_path(path);
}

}  // namespace glyphcc::lsp
