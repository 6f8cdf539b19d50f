// General helpers for byte strings and vectors: joining, splitting, searching and reading numbers.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glyphcc {

using Strings = std::vector<std::string>;

namespace detail {
inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char c) { out += c; }
void append(std::string& out, std::integral auto number) { out += std::to_string(number); }
}  // namespace detail

/// Joins strings, characters and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Whether `c` may stand in an ASCII identifier.
constexpr bool is_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Whether `word` is among the words of `list`, which has one space between each two.
bool is_listed(std::string_view word, std::string_view list);

/// Removes `prefix` from the front of `text`, if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// Removes the decimal number at the front of `text`, if there is one that fits.
std::optional<uint32_t> consume_number(std::string_view& text);

/// The decimal number that is all of `text`.
std::optional<uint32_t> to_number(std::string_view text);

bool is_ascii(std::string_view text);
std::string_view trim(std::string_view text);

/// The pieces between separators. A separator at the very end starts no further piece.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// `value` in upper-case hexadecimal, padded with zeros to `width`.
std::string hex(uint32_t value, int width);

/// "1 error", "2 errors".
std::string counted(size_t count, std::string_view noun);

/// The `member` of each item, for a function of C.
template <class Member = std::identity>
std::vector<const char*> c_strings(const auto& items, Member member = {}) {
  std::vector<const char*> out;
  out.reserve(items.size());
  for (const auto& item : items) out.push_back(std::invoke(member, item).c_str());
  return out;
}

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class T>
void extend(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// Whether `text` has one of `phrases`, which `|` parts.
bool contains_any(std::string_view text, std::string_view phrases);

struct NamedText {
  std::string name;
  std::string text;
};

}  // namespace glyphcc
