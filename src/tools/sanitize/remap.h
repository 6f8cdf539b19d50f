// Makes the build log of a sanitized copy refer to the user's own files and names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>
#include <glyphcc/result.h>

namespace glyphcc {

struct Remapped {
  std::vector<Diagnostic> diagnostics;
  bool has_failed = false;  ///< The log has an error, perhaps in a line that is only passed on.
};

/// Turns a compiler's log about the sanitized `tree` into diagnostics about its source. The log may
/// come from another folder or machine. Lines that are no diagnostics are passed on, in order.
Result<Remapped> remap(const std::string& tree, std::string_view log, std::string_view charset);

}  // namespace glyphcc
