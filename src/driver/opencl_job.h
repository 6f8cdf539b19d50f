// The steps of the pipeline that differ for OpenCL.
#pragma once

#include "driver/pipeline.h"

namespace glyphcc {

/// Completes `prepared.request`, and chooses the device that `job.arch` names, or else the first. With a
/// cache, OpenCL is loaded for this only when the machine may have changed.
Result<> set_up_opencl(const Job& job, Executor& executor, Prepared& prepared);

CompileRequest make_opencl_request(const Job& job, const Prepared& prepared);

/// Undoes what vendors do to places: NVIDIA ignores `#line`, and PoCL points into its own headers.
void align_opencl_log(std::vector<LogEntry>& entries, const Prepared& prepared);

/// Puts PoCL's messages in the usual terms.
void reword_opencl_log(std::vector<LogEntry>& entries);

}  // namespace glyphcc
