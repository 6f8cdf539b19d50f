// Mangles Unicode identifiers, so that `θ` becomes `_u03B8`, and restores them in messages and symbols.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/names.h>

#include "base/strings.h"

namespace glyphcc {

/// Appends `_u03B8` or `_U0001D465`, or the same with a backslash.
void append_escape(std::string& out, char32_t c, Style style);

/// The same into a buffer with room for `longest_escape` bytes. Gives the end of what it wrote.
char* write_escape(char* out, char32_t c, Style style);
constexpr size_t longest_escape = 10;

/// `name` with each non-ASCII character escaped. It must be valid UTF-8, and in NFC.
std::string escape_name(std::string_view name, Style style = Style::mangled);

/// Whether `text` holds something that `escape_name` could have made.
bool looks_mangled(std::string_view text);

/// What one translation unit's names need for going back to the user's spelling.
///
/// It holds characters and not whole names, so that it also serves names that `##` has made.
struct NameTable {
  std::vector<char32_t> characters;  ///< Sorted: those that the unit's names have.
  Strings ascii_names;               ///< Sorted: names that look mangled but were written so.

  /// `spelling` is a name as the user wrote it. Call `finish` after the last.
  void add(std::string_view spelling);
  void finish();

  /// One identifier or C-linkage symbol as the user would spell it.
  [[nodiscard]] std::string restore_name(std::string_view name) const;

  /// A compiler's message with its names restored and its C++ linker symbols demangled.
  [[nodiscard]] std::string restore(std::string_view text) const;
};

}  // namespace glyphcc
