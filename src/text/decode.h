// The encodings of source files: converting them, noticing a wrong one, and editing a file in its own.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/result.h>

#include "text/source_map.h"

namespace glyphcc {

/// Whether ICU knows a charset of this name.
Result<> validate_charset(std::string_view charset);

/// `decode` reads a charset whose name has this in front by the tables of the system's iconv, as GCC does.
constexpr std::string_view iconv_prefix = "iconv:";

/// Whether this is one of the names of UTF-8.
bool is_utf8_charset(std::string_view charset);

/// A file's text as UTF-8 with LF line ends and no byte-order mark.
///
/// The encoding is the one that a mark names, else `charset`, else UTF-8. What does not decode is
/// left in the text as bytes that are not UTF-8, since only the lexer can tell whether they matter.
Result<std::string> decode(std::string bytes, std::string_view charset);

/// `read_file`, and then `decode`.
Result<std::string> read_text(std::string_view path, std::string_view charset,
                              uint64_t limit = std::numeric_limits<uint64_t>::max());

/// Whether `bytes` start with a byte-order mark.
bool has_mark(std::string_view bytes);

/// As `decode`, with the line ends as they are. Nothing unless converting back gives the same bytes.
std::optional<std::string> decode_exactly(std::string_view bytes, std::string_view charset);

/// Whether the charset has ASCII's bytes for ASCII, and no state.
bool is_built_on_ascii(std::string_view charset);

/// UTF-8 in `charset`. Nothing if that lacks one of the characters.
std::optional<std::string> encode(std::string_view text, std::string_view charset);

/// For valid UTF-8: whether it could as well be text in `charset`. That takes short characters in a
/// double-byte charset, as `状态` in GBK has.
bool may_be_legacy(std::string_view bytes, std::string_view charset);

/// Why `text` may not be what its writer meant by `bytes`; empty if nothing suggests that. With `is_certain`,
/// the user has given `charset` for this very file, which may then look like UTF-8 by chance.
std::string doubt_about(std::string_view text, std::string_view bytes, std::string_view charset,
                        bool is_certain);

/// Applies `replacements`, which refer to the decoded text, to the file's own bytes. Every other
/// byte stays, and new text takes the file's encoding and its kind of line end.
Result<std::string> edit_encoded(std::string_view bytes, std::string_view charset,
                                 const std::vector<Replacement>& replacements);

}  // namespace glyphcc
