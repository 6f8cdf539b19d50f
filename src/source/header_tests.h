// Which headers a file may ask `__has_include` about. A compiler's dependency output leaves those out.
#pragma once

#include <string>

#include "base/strings.h"

namespace glyphcc {

struct HeaderTests {
  /// Each `<name>` and "name" in the file's conditions and definitions, since a macro may hand it on.
  Strings names;
  bool has_computed_name = false;  ///< Macros may make a name that is not among those.
};

HeaderTests header_tests_of(const std::string& text);

}  // namespace glyphcc
