// What the public `Options` mean inside the library: a job's flags, and the executors that run it.
#pragma once

#include <glyphcc/program.h>

#include "pipeline/symbols.h"
#include "worker/executor_pool.h"

namespace glyphcc {

/// The library's `Options`, in the terms of the command line.
struct ParsedOptions {
  Flags flags;  ///< They have the targets too.
  unsigned threads = 1;
  SymbolSpelling spelling = SymbolSpelling::mangled;
};

/// `more_groups` are the groups of options besides those of `compile`.
Result<ParsedOptions> parse_options(const Options& options, unsigned more_groups = 0);

inline ExecutorPool& executors_for(const Options& options) {
  return ExecutorPool::shared(options.isolate ? Executor::Mode::isolated : Executor::Mode::in_process);
}

}  // namespace glyphcc
