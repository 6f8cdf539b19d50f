// Clang's preprocessor and literal parsers, as the judge of what a program means. None of glyphcc's
// own front end takes part.
#pragma once

#include <string>
#include <vector>

#include "unit/assemble.h"

namespace glyphcc::test {

struct Reading {
  /// One token, or one run of adjacent strings, in a spelling that its meaning alone decides: names
  /// are mangled, and a literal is its prefix and its code units in hexadecimal. It is valid C++.
  struct Token {
    std::string text;
    bool is_string = false;
    /// For a string, the lines of the outermost macro calls that gave it.
    uint32_t first_line = 0, last_line = 0;
  };
  std::vector<Token> tokens;
  std::string error;  ///< Clang's first, if it has one.

  /// A string with a universal character name that NVRTC would cut to one byte, if there is one.
  std::string cut_by_nvrtc;

  /// The tokens as a program of one line.
  [[nodiscard]] std::string text() const;
};

/// Reads the first of `files`, which may include the others by name. With `trigraphs` it is C++14.
Reading read_with_clang(const std::vector<NamedText>& files, bool trigraphs);

}  // namespace glyphcc::test
