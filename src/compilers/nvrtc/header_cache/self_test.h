// What glyphcc assumes of precompiled headers beyond NVIDIA's manual is tried once on each NVRTC.
#pragma once

#include "base/limits.h"
#include "compilers/nvrtc/header_cache/precompiled.h"

namespace glyphcc {

// In both, an error means that the test could not be run, and says nothing of this NVRTC.

/// Whether a `PchFile` has the strings that it is said to have.
Result<bool> records_names(const std::string& library, PchHeap heap, const RunNvrtc& run);

/// Whether one new process gets the usual code and messages from a file that another has made.
Result<bool> works_between_processes(const std::string& library, PchHeap heap, const Limits& limits);

}  // namespace glyphcc
