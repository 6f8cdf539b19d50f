// Tells whether a name is built in, and which standard header declares it.
#pragma once

#include <string>
#include <string_view>

namespace glyphcc {

/// The standard header that declares `name` in `scope`, without its brackets; empty if there is none. The
/// scope is empty for the C library, and otherwise ends in `::`.
std::string standard_header_of(std::string_view scope, std::string_view name);

/// Whether this is a keyword, or a name that the standard libraries, CUDA or OpenCL give every program.
bool is_built_in_name(std::string_view name);

}  // namespace glyphcc
