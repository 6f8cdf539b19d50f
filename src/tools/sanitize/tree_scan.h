// The pass that follows a tree's includes before its sources are sanitized.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include <glyphcc/diagnostic.h>

#include "options/project.h"
#include "tools/sanitize/include_graph.h"

namespace glyphcc {

/// What only the whole tree shows of one file.
struct ScannedFile {
  bool needs_headers = false;                         ///< It must be sanitized with its headers in sight.
  std::set<std::string, std::less<>> settled_macros;  ///< As in `SanitizeOptions`.
  std::vector<Diagnostic> diagnostics;
};

struct TreeScan {
  std::vector<ScannedFile> files;
  std::set<std::string> sources;  ///< Their real paths.
  Strings folders;                ///< As in `IncludeGraph`.
};

/// Gives one result for each of `files`. They are read once for each different way to search for headers.
Result<TreeScan> scan_tree(const std::vector<TreeFile>& files, Project& project,
                           const std::function<Result<Flags>(const std::string&)>& flags_of);

}  // namespace glyphcc
