// The diagnostics that the user sees when glyphcc wraps a compiler.
#pragma once

#include <vector>

#include "compilers/nvcc/host/input.h"
#include "compilers/nvcc/host/two_steps.h"
#include "compilers/nvcc/log.h"

namespace glyphcc::wrap {

/// Prints, on standard error, what glyphcc and then the compiler have to say of a command's sources.
class Report {
 public:
  /// `warnings` are glyphcc's own `-W` flags. `inputs` must outlive this.
  Report(const std::vector<Input>& inputs, const Strings& warnings, const Invocation& call);

  /// The findings that are certain. Gives false if one of them is an error.
  [[nodiscard]] bool print_findings() const;

  /// `session` names the host compiler that has run. If glyphcc fails to explain the log, it is printed as it
  /// is.
  void print_log(const HostRun& run, const Invocation& call, const Session& session,
                 bool color_was_asked_for) const;

 private:
  const std::vector<Input>& inputs_;
  Unit unit_;  ///< The files of all the inputs, since a log does not tell which it is about.
  Findings findings_;
};

}  // namespace glyphcc::wrap
