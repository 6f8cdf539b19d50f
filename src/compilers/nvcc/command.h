// The command that has nvcc compile or check a file, or has the host compiler of its build check it.
#pragma once

#include "compilers/job.h"
#include "compilers/nvcc/session.h"

namespace glyphcc {

/// A command that lacks only its scratch folder.
struct DriverCommand {
  Session session;     ///< Its `stub` is empty unless nvcc can be given the source's own path.
  std::string nvcc;    ///< Empty where the host compiler is run by itself.
  std::string folder;  ///< Where it runs: the entry's, or empty for the working folder.
  Strings options;
  Strings environment;
  std::string stub_extension;
  bool keeps_assembly = false;  ///< As in `CompileRequest`.

  [[nodiscard]] const std::string& program() const { return nvcc.empty() ? session.compiler : nvcc; }
};

/// The command of the job's entry, less what would write a file and with glyphcc's own options laid over it.
/// With no entry, or one for Clang's CUDA, it is the nvcc that is installed.
Result<DriverCommand> plan_command(const Job& job);

/// The options with which `nvcc -c` does not assemble the PTX of a virtual architecture. It has no flag for
/// that, but ptxas does nothing else once it has printed its version.
inline constexpr const char* without_ptxas = "-Xptxas=--version";

}  // namespace glyphcc
