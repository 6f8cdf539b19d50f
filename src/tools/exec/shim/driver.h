// Says on standard error why the CUDA driver has refused what the program has compiled.
#pragma once

#include "tools/exec/binding.h"
#include "tools/exec/protocol.h"

namespace glyphcc::exec {

/// Keeps the latest few inputs that have compiled.
void remember_compiled(const Input& input);

/// `call` has been made, and has failed for a kernel that is not found or for PTX that is too new.
void explain_driver_failure(const InterceptedCall& call);

}  // namespace glyphcc::exec
