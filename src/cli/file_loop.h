// What `check` and `verify` do with several files: work on them side by side, show progress, and count.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/strings.h"

namespace glyphcc::cli {

struct FileLoop {
  unsigned threads = 1;
  std::function<void(size_t index)> work;

  /// Is called once for each file after its `work`, one call at a time. On a terminal that is at once.
  /// Elsewhere it is in the order of the files, so that a log does not depend on timing.
  std::function<void(size_t index)> report;
};

/// On a terminal, a line such as `[12/39] sph.cu` shows what is being worked on.
void for_each_file(const Strings& paths, const FileLoop& loop);

/// Whether standard error is a terminal on which a line can be written over.
bool shows_progress();

/// The number of files that each compiler has judged, by its name.
struct CompilerCounts {
  std::map<std::string, size_t> files;

  /// " (1 by NVRTC, 3 by nvcc)", or nothing if no compiler has run.
  [[nodiscard]] std::string summary() const;
};

}  // namespace glyphcc::cli
