// The hash function for cache keys and for the contents of files.
#pragma once

#include <string>
#include <string_view>

namespace glyphcc {

constexpr size_t digest_size = 40;

/// The first 160 bits of BLAKE3, as `digest_size` hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace glyphcc
