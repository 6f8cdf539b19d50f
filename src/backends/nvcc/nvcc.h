// Checks a file with nvcc, or with the host compiler that its build uses.
#pragma once

#include <atomic>

#include "backends/nvcc/session.h"
#include "backends/request.h"
#include "support/process.h"

namespace glyphcc {

/// A check that is ready to run.
struct NativeCheck {
  Session session;
  Command command;  ///< Empty of arguments for the host compiler itself, which the link stands for.
  Strings options;
};

/// Chooses the compiler: `flags.compiler` where that suits the file, else the nvcc that is installed.
/// `folder` is for scratch files, and must outlive the check and the reading of its log.
Result<NativeCheck> plan_check(const Source& main, const std::vector<Source>& buffers, const Flags& flags,
                               std::string_view arch, const std::string& folder);

/// The reply has no image.
CompileReply run_check(const NativeCheck& check, const std::atomic<bool>* cancelled);

}  // namespace glyphcc
