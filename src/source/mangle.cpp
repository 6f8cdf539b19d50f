// The library's functions for the ASCII spelling of a name.
#include <glyphcc/names.h>

#include "source/normalize.h"

namespace glyphcc {

Result<std::string> mangle(std::string_view name, Style style) {
  Normalized result = normalize(std::string(name), {.style = style, .mapping = Mapping::drop});
  for (const Finding& finding : result.findings) {
    if (info(finding.check).severity != Severity::error) continue;
    return Error{concat("'", name, "' is not a name: ", finding.message), Status::source_error};
  }
  return std::move(result.output.text);
}

}  // namespace glyphcc
