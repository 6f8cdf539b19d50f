// Finds, in a line that glyphcc wrote, the column that a compiler means. Columns here count from 0.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glyphcc {

/// `echo` is the line after preprocessing, as nvcc shows it, and `caret` a place in that. A place in
/// a macro's expansion gives the same name among the macro's arguments, or else the macro's name.
size_t align_column(std::string_view echo, size_t caret, std::string_view line);

/// For compilers that give no column: where a name that `message` quotes stands in `line`.
std::optional<size_t> column_of_quoted_name(std::string_view message, std::string_view line);

/// The identifiers that `message` quotes, without scopes or arguments; the last comes first.
std::vector<std::string_view> quoted_names(std::string_view message);

/// The length of the token at the start of `text`, roughly.
size_t token_length(std::string_view text);

}  // namespace glyphcc
