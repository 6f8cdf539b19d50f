// One run of a compiler driver: nvcc, or a host compiler.
#pragma once

#include <atomic>

#include "compilers/nvcc/command.h"

namespace glyphcc {

/// Runs the command in a scratch folder, under the session's limits. The reply has an image unless the job is
/// a check, but no target.
Result<Reply> run_driver(const DriverCommand& driver, const Job& job, const Unit& unit,
                         const std::atomic<bool>* cancelled);

}  // namespace glyphcc
