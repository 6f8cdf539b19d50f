#pragma once

#include "backends/request.h"

namespace glyphcc {

/// Plain data, like `CompileRequest`. The answer is a `CompileReply`.
struct LinkRequest {
  Backend backend = Backend::nvrtc;  ///< `nvrtc` stands for nvJitLink.
  std::string linker;                ///< nvJitLink's library, or an OpenCL device's target.
  std::vector<NamedText> inputs;
  Strings options;
  std::string arch;

  /// For OpenCL: only loads the one input, and lists its kernels if it is an executable.
  bool only_load = false;
};

}  // namespace glyphcc
