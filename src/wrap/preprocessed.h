#pragma once

#include <string>

#include "options/flags.h"

namespace glyphcc::wrap {

struct MangledText {
  std::string text;
  std::string errors;  ///< glyphcc's own, as lines of a compiler's log that end in the check's name.
};

/// A preprocessor's output with its names mangled.
///
/// Line markers stay, and so do literals that hold no names: nvcc, GCC and Clang all read UTF-8 there, and
/// octal escapes would defeat `-fexec-charset`.
MangledText mangle_preprocessed(std::string_view text, const Limits& limits);

}  // namespace glyphcc::wrap
