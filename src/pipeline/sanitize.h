#pragma once

#include <string>
#include <vector>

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

  /// Whether it defines a macro with a literal that another file might make wide.
  bool exports_literal = false;

  /// How its use of the literals in other files requires those to be spelled, by their real paths.
  std::vector<std::pair<std::string, Replacement>> demands;
};

struct SanitizeOptions {
  /// Without this, no header is read. That is for a caller who knows that they change nothing.
  bool follow_includes = true;

  /// The caller will sanitize the headers too, and meet `demands`.
  bool whole_tree = false;

  /// Applied last: the demands of other files, and new names for headers.
  std::vector<Replacement> replacements;
};

/// One file as ASCII, for a compiler and flags that are not known. Its headers are read, where they
/// can be found, only to check it.
Result<SanitizedFile> sanitize_file(Source source, const Flags& flags, Executor& executor,
                                    const SanitizeOptions& options = {});

}  // namespace glyphcc
