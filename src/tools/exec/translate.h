#pragma once

#include <functional>

#include "tools/exec/screening.h"

namespace glyphcc::exec {

/// Has the program's own NVRTC compile something in place of its input.
using Compile = std::function<Attempt(const Input&)>;

/// What the program is to see of its call. `original` is what NVRTC made of the input as it is, or
/// null if that is not plain. After a successful one, nothing is compiled.
Attempt translate(const NvrtcCall& call, const Attempt* original, Screener& screener, Executor& executor,
                  const Compile& compile, const Report& report);

}  // namespace glyphcc::exec
