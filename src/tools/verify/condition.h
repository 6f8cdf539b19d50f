// The conditions that limit an expectation of `glyphcc verify` to some compilers and versions.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compilers/back_end.h"

namespace glyphcc {

/// "nvrtc 12.4".
std::string to_string(const CompilerVersion& compiler);

/// `nvrtc >= 11.8 && nvrtc < 13 || nvcc`. One with no alternatives always holds.
struct Condition {
  struct Term {
    Backend backend = Backend::none;                 ///< `automatic` for the word `linux`.
    bool less = true, equal = true, greater = true;  ///< How the compiler's version may compare.
    uint32_t major = 0;
    std::optional<uint32_t> minor;  ///< Without it, only the major numbers are compared.
  };
  std::vector<std::vector<Term>> alternatives;
  std::string text;

  static Result<Condition> parse(std::string_view text);
  [[nodiscard]] bool holds(const CompilerVersion& compiler) const;
};

}  // namespace glyphcc
