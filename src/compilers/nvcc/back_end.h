// Asks an nvcc for its version and for the architectures that it supports.
#pragma once

#include "compilers/back_end.h"

namespace glyphcc {

/// Both run that nvcc. An architecture is 10 * major + minor.
Result<CompilerVersion> nvcc_release(const std::string& path);
Result<std::vector<int>> nvcc_architectures(const std::string& nvcc);

}  // namespace glyphcc
