// Turns the CUDA targets that the user has asked for into those that a compiler is given.
#pragma once

#include <functional>
#include <vector>

#include "compilers/request.h"

namespace glyphcc {

/// `targets` with `native`, `all` and `all-major` replaced by architectures; the usual one if there are none.
/// `known` asks the compiler which it has, as 10 * major + minor.
Result<std::vector<Target>> spelled_out(const std::vector<Target>& targets,
                                        const std::function<Result<std::vector<int>>()>& known);

/// What an image of this format is for, if it is compiled for the architecture `target`.
Target image_target(Format format, const Target& target);

/// The refusal of a cubin for a target that is not a real architecture.
Error needs_real_architecture(const Target& target);

}  // namespace glyphcc
