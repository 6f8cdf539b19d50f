#pragma once

#include <string>
#include <vector>

#include "backends/nvrtc/toolkit.h"
#include "backends/request.h"

namespace glyphcc {

/// What this NVRTC predefines and searches, for `flags` and `arch`.
Environment nvrtc_environment(const Toolkit& toolkit, const Flags& flags, std::string_view arch);

/// The folders that NVRTC searches itself: those of `flags` that lie within the toolkit, and then its own.
Strings toolkit_search_path(const Toolkit& toolkit, const Flags& flags);

/// The options that follow from the flags and the unit. `compile_with_nvrtc` adds those that depend
/// on the library's version.
Strings nvrtc_options(const Toolkit& toolkit, const Flags& flags, const Unit& unit, const Assembly& assembly);

/// libcu++ gives `int64_t` another type than the host does, unless <stdint.h> has come before it. If the log
/// shows that, the compile must be done again with `stdint_option` first.
bool needs_stdint_first(std::string_view log);
constexpr const char* stdint_option = "--pre-include=stdint.h";

/// What a worker's environment needs for this library to load.
Strings nvrtc_process_environment(const Toolkit& toolkit);

/// Compiles in this process, which NVRTC may crash. It needs a large stack and a thread of its own,
/// whose locale some versions change.
CompileReply compile_with_nvrtc(const CompileRequest& request);

struct NvrtcInfo {
  int major = 0;
  int minor = 0;
  std::vector<int> archs;  ///< As 10 * major + minor.
};

/// Loads the library, and asks it.
Result<NvrtcInfo> query_nvrtc(const std::string& library);

}  // namespace glyphcc
