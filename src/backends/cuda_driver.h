// What the CUDA driver says of this machine. It is loaded only when asked.
#pragma once

#include <string>
#include <vector>

#include <glyphcc/result.h>

#include "support/strings.h"

namespace glyphcc {

struct CudaDevice {
  std::string name;
  std::string arch;            ///< `sm_90`.
  std::string driver_version;  ///< The newest CUDA that the driver supports.
};

/// At least one, or why there is none.
Result<std::vector<CudaDevice>> cuda_devices();

/// What `-arch=native` means: each device's architecture.
Result<Strings> native_archs();

/// Whether this is `native` or the name of an architecture.
bool is_cuda_target(std::string_view target);

}  // namespace glyphcc
