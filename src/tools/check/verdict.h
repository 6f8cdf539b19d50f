// The result of `glyphcc check` for one file.
#pragma once

#include <optional>

#include <glyphcc/diagnostic.h>
#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc::cli {

struct FileVerdict {
  Status status = Status::ok;
  std::optional<Error> failure;
  std::vector<Diagnostic> diagnostics;
  Strings files;            ///< The real paths of all that it read.
  Strings reached;          ///< Those of them that are not only in dead branches.
  std::string compiler;     ///< Empty if none has judged it.
  bool lacks_nvcc = false;  ///< As in `Outcome`.
  std::string commands;     ///< For `-v`.

  // For Python.
  size_t kernels = 0, uncompiled = 0;
  Strings remarks;  ///< Each is said once in a run.
};

}  // namespace glyphcc::cli
