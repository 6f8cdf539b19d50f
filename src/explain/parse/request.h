// What a parse with Clang is given: the translation unit, its compiler's traits and an editor's changes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "unit/unit.h"

namespace glyphcc {

/// What Clang must know of the compiler whose errors it explains.
struct CompilerTraits {
  Language language = Language::cuda;
  std::string host_compiler = "c++";  ///< It is asked where the host's headers are.

  /// The compiler reads the host's headers, and nvcc does so unasked.
  bool has_host_side = false;
};

/// How an open file differs from the text that the compiler last judged. Lines are those of the new text.
struct Change {
  uint32_t first_line = 0;
  uint32_t last_line = 0;

  /// The old lines and the new have no directive, and leave the same blocks open.
  bool is_local = false;
  std::vector<uint32_t> lines_to_parse;  ///< They matter although they have not changed.
};

/// For an editor, which parses one file again and again.
struct Editing {
  std::string file;             ///< The real path of the open file: the main one, or a header.
  std::string preamble_folder;  ///< Where that file's preamble is kept.
  bool may_build_preamble = false;

  /// With this, only what it can affect is parsed, and the parse fails if there is no preamble for it.
  std::optional<Change> change;
};

struct ParseRequest {
  /// Clang reads either a short prelude that declares the commonest built-in names, or the real headers.
  enum class Headers : uint8_t { prelude, real };

  UnitRequest unit;
  CompilerTraits compiler;
  Headers headers = Headers::prelude;
  std::optional<Editing> editing;
  bool enters_libraries = false;  ///< The bodies of the libraries' templates are parsed too, which is slow.
  bool seeks_warnings = false;    ///< Those of `warnings/` are wanted, and no explanation.
};

}  // namespace glyphcc
