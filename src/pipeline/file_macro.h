// Finds a use of `__FILE__`, whose value changes when a copy of the source is compiled.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <glyphcc/diagnostic.h>

#include "options/flags.h"

namespace glyphcc {

/// The remark for the first `__FILE__` in a source of which a copy will be compiled, unless the flags or a
/// comment turn it off. It is no warning, since the cure is a flag of that later build.
std::optional<Diagnostic> file_macro_remark(const std::string& path, std::string_view bytes,
                                            const Flags& flags);

}  // namespace glyphcc
