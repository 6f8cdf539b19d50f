// The pipeline with nvcc, or a build's host compiler, in NVRTC's place. It gives diagnostics only.
#pragma once

#include "driver/pipeline.h"

namespace glyphcc {

Outcome check_natively(const Job& job, Executor& executor);

/// Whether the job leaves the choice open, NVRTC's reply shows what may be host code, and there is an nvcc.
bool calls_for_nvcc(const Job& job, const Outcome& from_nvrtc);

}  // namespace glyphcc
