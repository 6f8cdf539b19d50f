#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "options/flags.h"

namespace glyphcc {

/// The compiler that a file was verified with.
struct CompilerVersion {
  Backend backend = Backend::none;
  uint32_t major = 0;  ///< 0 where there is no version, or it is not known.
  uint32_t minor = 0;

  /// "nvrtc 12.4".
  [[nodiscard]] std::string name() const;
};

/// `nvrtc >= 11.8 && nvrtc < 13 || nvcc`. One with no alternatives always holds.
struct Condition {
  struct Term {
    Backend backend = Backend::none;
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
