// Runs one file through the pipeline, and judges it by its own comments.
#pragma once

#include <string>
#include <vector>

#include "tools/verify/condition.h"
#include "worker/executor.h"

namespace glyphcc {

struct Verification {
  enum class Verdict : uint8_t {
    passed,
    updated,  ///< It passes, now that its expectations have been rewritten.
    skipped,
    failed,
    broken,  ///< A file or the compiler is missing, or the compiler crashed.
  };
  std::string path;
  CompilerVersion compiler;
  Verdict verdict = Verdict::passed;
  Status status = Status::ok;
  std::string reason;              ///< For `skipped` and `broken`.
  std::vector<Diagnostic> faults;  ///< For `failed`.
  std::vector<Diagnostic> actual;  ///< What glyphcc and the compiler said, for tests.
  Strings inputs;                  ///< The files that were read for it.
  std::string compiler_name;       ///< Empty if none has run.
  std::string commands;            ///< For `-v`.
  double seconds = 0;
};

struct VerifyOptions {
  /// Rewrites the file if its diagnostics differ, and only once the new text has been seen to match.
  bool update = false;
  std::string cache_dir;
};

/// The file's own `verify-flags` are laid over `flags`.
Verification verify_file(const std::string& path, Flags flags, Executor& executor,
                         const VerifyOptions& options = {});

}  // namespace glyphcc
