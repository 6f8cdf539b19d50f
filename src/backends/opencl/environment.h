// What an OpenCL compiler assumes, and what it must be told.
#pragma once

#include <optional>
#include <set>

#include "backends/request.h"

namespace glyphcc {

/// What holds on every device.
Environment opencl_environment();

Strings opencl_options(const Flags& flags);

/// The lines before the main file's: `-D`, `-U` and `-include` as directives, and the file's name. As options
/// they would need quoting, which each vendor reads in its own way.
std::string opencl_preamble(const Assembly& assembly, const std::string& main_name);

/// Which macros are predefined depends on the vendor, the device and the options, so the compiler is asked.
/// This adds to `names` those of the unit that it might define, and tells whether any is new.
bool add_possible_macros(const Unit& unit, std::set<std::string>& names);

/// A source that fails at once, and whose log tells what each of `names` expands to.
std::string macro_probe(const std::set<std::string>& names);

/// That log as a prelude; nothing if the compiler has not answered.
std::optional<std::string> read_macro_probe(std::string_view log, const Flags& flags);

}  // namespace glyphcc
