// What an OpenCL compiler assumes, and what it must be told.
#pragma once

#include "backends/request.h"

namespace glyphcc {

/// What holds on every device.
Environment opencl_environment();

Strings opencl_options(const Flags& flags);

/// The lines before the main file's: `-D`, `-U` and `-include` as directives, and the file's name. As options
/// they would need quoting, which each vendor reads in its own way.
std::string opencl_preamble(const Assembly& assembly, const std::string& main_name);

}  // namespace glyphcc
