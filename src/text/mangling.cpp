// The ASCII spelling of a name, and the way back.
#include "text/mangling.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include <llvm/Demangle/Demangle.h>

#include "text/unicode.h"

namespace glyphcc {
namespace {

/// Reads the escape at the start of `text`, whatever its first byte, and gives its length or 0.
/// Only the one spelling that `append_escape` writes counts, unless `any_case`.
size_t read_escape(std::string_view text, char32_t& c, bool any_case = false) {
  if (text.size() < 6 || (text[1] != 'u' && text[1] != 'U')) return 0;
  const size_t length = text[1] == 'u' ? 6 : 10;
  if (text.size() < length) return 0;
  c = 0;
  for (char digit : text.substr(2, length - 2)) {
    if (any_case && digit >= 'a' && digit <= 'f') digit -= 'a' - 'A';
    if (!is_digit(digit) && (digit < 'A' || digit > 'F')) return 0;
    c = c * 16 + (is_digit(digit) ? digit - '0' : digit - 'A' + 10);
  }
  return c >= 0x80 && c <= 0x10FFFF && (any_case || (c > 0xFFFF) == (length == 10)) && continues_name(c)
             ? length
             : 0;
}

template <class Known>
std::string unescape(std::string_view name, Known known) {
  std::string out;
  for (size_t at = 0; at < name.size();) {
    char32_t c = 0;
    const bool escape = name[at] == '_' || name[at] == '\\';
    const size_t length = escape ? read_escape(name.substr(at), c, name[at] == '\\') : 0;
    if (length != 0 && known(c)) {
      append_utf8(out, c);
      at += length;
    } else {
      out += name[at++];
    }
  }
  return out;
}

std::string restore_words(std::string_view text,
                          const std::function<std::string(std::string_view)>& restore) {
  std::string out;
  for (size_t at = 0; at < text.size();) {
    size_t end = at;
    while (end < text.size() && text[end] != '$' && (is_word(text[end]) || text[end] == '\\')) ++end;
    if (end == at) {
      out += text[at++];
      continue;
    }
    const std::string_view word = text.substr(at, end - at);
    constexpr size_t longest_symbol = 1 << 14;  // The demangler recurses.
    char* readable =
        word.starts_with("_Z") && word.size() < longest_symbol ? llvm::itaniumDemangle(word) : nullptr;
    out += readable && word != readable ? restore_words(readable, restore) : restore(word);
    std::free(readable);
    at = end;
  }
  return out;
}

}  // namespace

char* write_escape(char* out, char32_t c, Style style) {
  const auto four_digits = [&](char32_t value) {
    for (int shift = 12; shift >= 0; shift -= 4) *out++ = "0123456789ABCDEF"[(value >> shift) & 15];
  };
  *out++ = style == Style::mangled ? '_' : '\\';
  *out++ = c > 0xFFFF ? 'U' : 'u';
  if (c > 0xFFFF) four_digits(c >> 16);
  four_digits(c);
  return out;
}

void append_escape(std::string& out, char32_t c, Style style) {
  char escape[longest_escape];
  out.append(escape, write_escape(escape, c, style) - escape);
}

std::string escape_name(std::string_view name, Style style) {
  std::string out;
  for (size_t at = 0; at < name.size();) {
    if (is_ascii(name[at])) {
      out += name[at++];
    } else {
      append_escape(out, next_character(name, at), style);
    }
  }
  return out;
}

bool looks_mangled(std::string_view text) {
  char32_t c = 0;
  for (size_t at = 0; at + 6 <= text.size(); ++at) {
    if (text[at] == '_' && (text[at + 1] | ' ') == 'u' && read_escape(text.substr(at), c) != 0) return true;
  }
  return false;
}

void NameTable::add(std::string_view spelling) {
  if (is_ascii(spelling)) ascii_names.emplace_back(spelling);
  for (size_t at = 0; at < spelling.size();) {
    const char32_t c = next_character(spelling, at);
    if (c < 0x80) continue;
    const auto place = std::ranges::lower_bound(characters, c);
    if (place == characters.end() || *place != c) characters.insert(place, c);
  }
}

void NameTable::finish() { sort_unique(ascii_names); }

std::string NameTable::restore_name(std::string_view name) const {
  if (std::binary_search(ascii_names.begin(), ascii_names.end(), name)) return std::string(name);
  return unescape(name, [&](char32_t c) { return std::ranges::binary_search(characters, c); });
}

std::string NameTable::restore(std::string_view text) const {
  return restore_words(text, [&](std::string_view word) { return restore_name(word); });
}

std::string demangle(std::string_view text) {
  return restore_words(text,
                       [](std::string_view word) { return unescape(word, [](char32_t) { return true; }); });
}

}  // namespace glyphcc
