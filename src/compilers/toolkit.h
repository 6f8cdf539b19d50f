// Finds CUDA toolkits by their files alone, so that a cache hit never loads a compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc {

struct Toolkit {
  std::string library;  ///< NVRTC, by its real path.
  int major = 0;        ///< From the names of the files; 0 if they do not tell.
  int minor = 0;
  Strings include_dirs;

  /// The library came without some or all of its headers, so those are another toolkit's.
  bool borrowed_headers = false;

  [[nodiscard]] bool at_least(int other_major, int other_minor = 0) const {
    return major == 0 || std::pair(major, minor) >= std::pair(other_major, other_minor);
  }
};

/// The architecture that the compilers of a CUDA release choose, as 10 * major + minor. 0 is the newest
/// release.
constexpr int usual_architecture(int major) { return major == 0 || major >= 13 ? 75 : major >= 11 ? 52 : 30; }

/// `choice` is a library or a toolkit's folder. If it is empty, `GLYPHCC_NVRTC` is used, then an NVRTC that
/// the process has loaded by itself, and then the first of `all_toolkits`.
Result<Toolkit> find_toolkit(std::string_view choice);

/// From `CUDA_HOME`, `CUDA_PATH`, the nvcc in `PATH`, `CONDA_PREFIX`, `LD_LIBRARY_PATH`, the wheels of
/// glyphcc's own Python, the usual folders and the wheels of the active environment, in that order.
std::vector<Toolkit> all_toolkits();

/// Another library of the toolkit, such as "libnvJitLink", or nothing.
std::string find_beside(const Toolkit& toolkit, std::string_view stem);

/// The nvcc of the toolkit that `choice` names, else the one in `PATH`, else that of any toolkit.
Result<std::string> find_nvcc(std::string_view choice);

/// The header folders of the toolkit that the nvcc at `path` belongs to. A script that runs nvcc belongs to
/// none, and gets those of the first toolkit on the machine.
Strings nvcc_include_dirs(std::string_view path);

}  // namespace glyphcc
