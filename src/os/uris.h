// Converts between file paths and URIs.
#pragma once

#include <string>
#include <string_view>

namespace glyphcc {

/// `path` with no `..` after its start. A URI reads that as text, and would go astray behind a link.
std::string without_detours(const std::string& path);

/// A path as a URI: `file:` if it is absolute, and a relative reference if not.
std::string to_uri(std::string_view path);
std::string from_uri(std::string_view uri);

}  // namespace glyphcc
