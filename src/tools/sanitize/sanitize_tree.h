// `glyphcc sanitize` for a folder: makes or updates an ASCII copy of a whole source tree.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <glyphcc/diagnostic.h>

#include "options/project.h"
#include "os/write_guard.h"

namespace glyphcc {

struct TreeOptions {
  std::string source;
  std::string output;  ///< May be empty with `only_check`, to ask which sources are not sanitized already.
  bool only_check = false;
  unsigned threads = 1;
  WriteGuard guard;                                         ///< Knows the inputs that are not in the tree.
  std::function<void(size_t done, size_t total)> progress;  ///< Never called by two threads at once.
};

struct TreeReport {
  size_t files = 0;
  Strings changed;  ///< Written or removed; sorted.
  std::vector<Diagnostic> diagnostics;
  Strings problems;  ///< Files that could not be read or written.
};

/// Makes `output` a sanitized copy of `source`. A file that fails keeps its earlier output, and does
/// not stop the others.
Result<TreeReport> sanitize_tree(const TreeOptions& options, Project& project);

}  // namespace glyphcc
