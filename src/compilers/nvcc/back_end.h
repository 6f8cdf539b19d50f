#pragma once

#include "compilers/back_end.h"

namespace glyphcc {

/// Both run that nvcc, to ask it. An architecture is 10 * major + minor.
Result<CompilerVersion> nvcc_release(const std::string& path);
Result<std::vector<int>> nvcc_architectures(const std::string& nvcc);

}  // namespace glyphcc
