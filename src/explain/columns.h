// Finds, in a line that glyphcc wrote, the column that a compiler means.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/offsets.h"

namespace glyphcc {

/// The column in `line` that answers to `caret` in `echo`, which is that line after preprocessing, as nvcc
/// shows it. A caret in a macro's expansion gives the same name among the macro's arguments, or else the
/// macro's name.
ByteColumn align_column(std::string_view echo, ByteColumn caret, std::string_view line);

/// For compilers that give no column: where a name that `message` quotes stands in `line`.
std::optional<ByteColumn> column_of_quoted_name(std::string_view message, std::string_view line);

/// The identifiers that `message` quotes, without scopes or arguments; the last comes first.
std::vector<std::string_view> quoted_names(std::string_view message);

/// The length of the token at the start of `text`, roughly.
size_t token_length(std::string_view text);

}  // namespace glyphcc
