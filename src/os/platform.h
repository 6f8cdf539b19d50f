// Which operating system this build is for, and the error for a feature that needs Linux.
#pragma once

#include <string_view>

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc {

#ifdef _WIN32
constexpr bool is_windows = true;
#else
constexpr bool is_windows = false;
#endif

/// The refusal of what only Linux has.
inline Error needs_linux(std::string_view what, std::string_view instead) {
  return {concat(what, " needs Linux; ", instead)};
}

}  // namespace glyphcc
