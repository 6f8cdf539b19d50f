// A short text that lets Clang parse a kernel without the real headers.
#pragma once

#include <string>

#include "options/language.h"

namespace glyphcc {

/// Declares the commonest names that CUDA or OpenCL has built in, as plain C++. That accepts the most code,
/// and needs no header.
std::string prelude(Language language);

}  // namespace glyphcc
