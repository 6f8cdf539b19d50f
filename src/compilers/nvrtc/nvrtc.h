// Compiling with NVRTC, CUDA's run-time compiler: its options, its version and the compile itself.
#pragma once

#include <string>
#include <vector>

#include "compilers/back_end.h"
#include "compilers/toolkit.h"

namespace glyphcc {

/// What this NVRTC predefines and searches, for `flags` and `target`.
Environment nvrtc_environment(const Toolkit& toolkit, const Flags& flags, const Target& target);

/// Changes with the compiler's own files.
std::string nvrtc_stamp(const Toolkit& toolkit);

/// The options with which NVRTC can read the toolkit's headers.
Strings toolkit_options(const Toolkit& toolkit, const Flags& flags);

/// The standard, and what else `flags` hand on to NVRTC.
Arguments nvrtc_arguments(const Flags& flags);

/// Without a seed, unnamed namespaces get other names on each run. Units that may be linked need different
/// ones. Empty if the request has a seed.
Strings seed_option(const CompileRequest& request);

/// Compiles in this process, which NVRTC may crash. It adds the options that depend on NVRTC's version.
extern const Step<CompileRequest, Reply> nvrtc_step;

struct NvrtcInfo {
  int major = 0;
  int minor = 0;
  std::vector<int> archs;  ///< As 10 * major + minor.
};

/// Loads the library, and asks it.
Result<NvrtcInfo> query_nvrtc(const std::string& library);

/// What to say when that NVRTC has refused an option with this log.
Error option_refusal(const std::string& library, std::string_view arch, std::string_view log);

}  // namespace glyphcc
