// What an OpenCL compiler assumes, and what it must be told.
#pragma once

#include "compilers/request.h"

namespace glyphcc {

/// What holds on every device.
Environment opencl_environment();

/// The standard, and what else `flags` hand on to an OpenCL compiler.
Strings opencl_arguments(const Flags& flags);

/// The lines before the main file's: `-D`, `-U` and `-include` as directives, and the file's name. As options
/// they would need quoting, which each vendor reads in its own way.
std::string opencl_preamble(const Assembly& assembly, const std::string& main_name);

}  // namespace glyphcc
