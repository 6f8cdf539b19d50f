#pragma once

#include <string>
#include <string_view>

namespace glyphcc {

/// The first 160 bits of BLAKE3, as 40 hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace glyphcc
