// What the CUDA driver says of this machine. It is loaded only when asked.
#pragma once

#include <string>
#include <vector>

#include <glyphcc/result.h>

#include "options/target.h"

namespace glyphcc {

struct CudaDevice {
  std::string name;
  std::string arch;            ///< `sm_90`.
  std::string driver_version;  ///< The newest CUDA that the driver supports.
};

/// At least one, or why there is none.
Result<std::vector<CudaDevice>> cuda_devices();

/// `targets` with `native` replaced by the architecture of each GPU, and each target once.
Result<std::vector<Target>> expand_native(const std::vector<Target>& targets);

}  // namespace glyphcc
