// The system's own tables of charsets, which GCC uses. They differ from ICU's in a few characters.
#pragma once

#include <optional>
#include <string>

namespace glyphcc {

/// `bytes` as UTF-8, with 0xFF for each that does not decode, and line ends as they are. Nothing if iconv
/// does not know the charset.
std::optional<std::string> through_iconv(std::string bytes, const std::string& charset);

}  // namespace glyphcc
