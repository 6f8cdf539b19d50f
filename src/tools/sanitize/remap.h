#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>
#include <glyphcc/result.h>

namespace glyphcc {

/// Turns a compiler's log about the sanitized `tree` into diagnostics about its source. The log may
/// come from another folder or machine. Lines that are no diagnostics are passed on, in order.
Result<std::vector<Diagnostic>> remap(const std::string& tree, std::string_view log);

}  // namespace glyphcc
