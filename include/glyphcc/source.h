#pragma once

#include <string>

namespace glyphcc {

/// A file's name and its bytes as they were saved.
struct Source {
  std::string name = {};  ///< Shown in diagnostics and `__FILE__`. Quoted includes are searched beside it.
  std::string bytes = {};
  std::string charset = {};  ///< For bytes with no byte-order mark. Empty is UTF-8.
};

}  // namespace glyphcc
