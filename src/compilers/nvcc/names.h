// Compiles with nvcc and finds the symbol of each name expression, such as `kernel<float>`.
#pragma once

#include "compilers/nvcc/run.h"

namespace glyphcc {

/// `run_driver` for a unit with name expressions, which nvcc does not have.
///
/// A host function that uses each expression makes nvcc instantiate it. A second run, to PTX, also has a
/// device variable that holds each one's address, and so shows its symbol. The image is that of the first.
Result<Reply> run_with_names(DriverCommand driver, const Job& job, const Unit& unit,
                             const std::atomic<bool>* cancelled);

}  // namespace glyphcc
