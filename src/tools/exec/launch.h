// The two ends of `glyphcc exec` that run in the glyphcc program.
#pragma once

#include <glyphcc/result.h>

#include "options/arguments.h"

namespace glyphcc::exec {

/// The `NAME=value` entries that put glyphcc behind the compilers of a process and of its descendants.
/// `options` are those of `exec`.
Result<Strings> exec_environment(const Arguments& options);

/// The helper's `main`: answers one shim, and exits when that goes away.
[[noreturn]] void run_helper();

}  // namespace glyphcc::exec
