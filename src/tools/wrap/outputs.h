// Checks the output paths of a wrapped compiler's command before it runs.
#pragma once

#include <vector>

#include "compilers/nvcc/host/input.h"

namespace glyphcc::wrap {

/// Refuses a command whose output or dependency file is one of its inputs, or is the other. A compiler
/// notices only some of these, and none when it is given a copy. `read_from` are the files of its settings.
Result<> check_outputs(const Invocation& call, const std::vector<Input>& inputs, const Strings& read_from);

}  // namespace glyphcc::wrap
