// The shim's entry point for intercepted OpenCL calls.
#pragma once

#include "tools/exec/binding.h"

namespace glyphcc::exec {

/// OpenCL's functions as a program under `glyphcc exec` sees them. The audit module has their list.
uintptr_t opencl_call(InterceptedCall& call);

}  // namespace glyphcc::exec
