// Recognizes system and toolkit headers by their names alone.
#pragma once

#include <string_view>

namespace glyphcc {

/// Whether only the host has a header of this name.
bool is_host_header(std::string_view name);

/// Whether it is a header of C, C++, POSIX, Windows, CUDA or OpenCL. None of those has a non-ASCII name, and
/// of their macros only `assert` makes text.
bool is_well_known_header(std::string_view name);

/// Under `Environment::empties_host_headers` such a header holds only a `#warning` with this text, at the
/// place of its `#include`. So the compiler tells which of them it has reached.
constexpr std::string_view emptied_header_mark = "glyphcc_emptied_header";

}  // namespace glyphcc
