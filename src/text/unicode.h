// What glyphcc needs of Unicode: reading UTF-8, the properties of characters, and printing them safely.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <unicode/utf8.h>

namespace glyphcc {

/// What `next_character` gives for a byte that is not UTF-8.
constexpr char32_t undecodable = 0xFFFFFFFF;

/// Reads the character at `at` and moves past it; past one byte, if it is `undecodable`.
inline char32_t next_character(std::string_view text, size_t& at) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.begin());
  size_t end = at;
  UChar32 c = 0;
  U8_NEXT(bytes, end, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
  at = c < 0 ? at + 1 : end;
  return c < 0 ? undecodable : static_cast<char32_t>(c);
}

void append_utf8(std::string& out, char32_t c);
bool is_utf8(std::string_view text);

/// The length in UTF-16 code units. An undecodable byte counts as one.
size_t utf16_length(std::string_view text);

/// C++23's identifier characters and the mathematical profile of UAX #31, as of Unicode 15.0.
bool starts_name(char32_t c);
bool continues_name(char32_t c);

/// Whether GCC 10 and Clang 14 take `c` in a name of C11 or C++, under `-pedantic` too.
bool is_portable_in_names(char32_t c);

/// Whether text made only of such characters is always in NFC.
bool is_stable_under_nfc(char32_t c);

/// A space other than ASCII's, or a byte-order mark.
bool is_odd_space(char32_t c);

/// A control or a character that fonts draw as nothing.
bool is_invisible(char32_t c);

/// "U+2212 MINUS SIGN".
std::string describe(char32_t c);

/// The same for any two texts that differ only in case.
std::string without_case(std::string_view text);

std::string to_nfc(std::string_view text);
std::string to_nfkc(std::string_view text);

/// The terminal cells that a printable character takes: 0, 1 or 2.
int display_width(char32_t c);

/// Whether `printable` escapes tabs and newlines, as it does other controls, or keeps them.
enum class Layout { escape, keep };

/// With `keep`, `printable` leaves all non-ASCII bytes of a text that is not UTF-8, for a terminal that has
/// the text's code page.
enum class Undecodable { escape, keep };

/// Valid UTF-8 that cannot steer a terminal or reorder a line: controls and invisible characters
/// become `<U+202E>`, and undecodable bytes become `<FF>`.
std::string printable(std::string_view text, Layout layout = Layout::escape,
                      Undecodable bytes = Undecodable::escape);

}  // namespace glyphcc
