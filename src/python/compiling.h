// Compiles one kernel as its framework would.
#pragma once

#include "pipeline/symbols.h"
#include "pipeline/targets.h"
#include "python/reader.h"

namespace glyphcc::python {

/// Its places are in the kernel's own sources.
struct Compiled {
  std::vector<Diagnostic> diagnostics;
  std::optional<Error> failure;  ///< One that is no fault of the kernel's, such as a missing compiler.
  std::string compiler;          ///< Empty if none has judged it.
  std::string obstacle;          ///< Why none has, unless none was wanted.
  bool lacks_headers = false;    ///< That is the obstacle.
  std::optional<std::vector<MappedSymbol>> symbols;
  std::optional<Argument> syntax_only;
  Strings paths;  ///< Those of `paths_searched`, and the headers that only the compiler has found.
  std::string commands;
};

/// `base` with the kernel's source and options. Its main file is the Python file, and its flags that file's.
Result<Job> job_for(const Kernel& kernel, Job base);

Compiled compile_kernel(const Kernel& kernel, const Job& base, Executor& executor);

/// The name under which the kernels of the file at `path` are compiled.
std::string source_name(const std::string& path);

}  // namespace glyphcc::python
