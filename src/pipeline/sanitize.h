// Sanitizing one file: rewriting it in ASCII, for a build that does not use glyphcc.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "unit/macros/command_line_macros.h"
#include "unit/unit.h"
#include "worker/executor.h"

namespace glyphcc {

struct SanitizedFile {
  std::string text;  ///< Not to be used if a diagnostic is an error.
  std::vector<Diagnostic> diagnostics;
  NameTable names;
  Strings files;  ///< Those on disk that were read for it.

  /// The non-ASCII header names in the source, which no escape can spell, and where they are.
  std::vector<Replacement> non_ascii_includes;

  /// The edits that its use of other files' macros and literals needs in those, by their real paths.
  std::vector<std::pair<std::string, Replacement>> demands;
};

struct SanitizeOptions {
  /// Without this, no header is read. That is for a caller who knows that they change nothing.
  bool follow_includes = true;

  /// Gives the folders in which a header is looked for before it counts as missing.
  std::function<Strings()> last_folders = [] { return Strings(); };

  /// If it is set, it is called for a unit with non-ASCII names.
  std::function<const BuildMacros&()> build_macros;

  /// If the caller sanitizes a whole tree, and will meet `demands`: the real paths of its sources.
  const std::set<std::string>* tree = nullptr;

  /// Of the files that this one is compiled with, as in `conditions.h`.
  std::set<std::string, std::less<>> settled_macros;

  /// Applied last: the demands of other files, and new names for headers.
  std::vector<Replacement> replacements;
};

/// The folders that the host compiler searches unasked. It is run once, if there is one.
const Strings& system_folders();

/// One file as ASCII, for a compiler and flags that are not known. Its headers are read, where they
/// can be found, only to check it.
Result<SanitizedFile> sanitize_file(Source source, const Flags& flags, Executor& executor,
                                    const SanitizeOptions& options = {});

}  // namespace glyphcc
