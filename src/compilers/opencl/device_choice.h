// Which OpenCL device a job is compiled for.
#pragma once

#include "compilers/job.h"
#include "worker/executor.h"

namespace glyphcc {

struct OpenClChoice {
  std::string target;
  std::string stamp;  ///< Changes with the device and its driver.
};

/// The device that the job names, or else the first. With a cache, OpenCL is loaded for this only when the
/// machine may have changed.
Result<OpenClChoice> choose_opencl_device(const Job& job, Executor& executor);

}  // namespace glyphcc
