// What can be wrong with a string because of where it stands.
#pragma once

#include "source/normalize.h"
#include "source/tokens.h"

namespace glyphcc {

/// For the file's name in a `#line`, which is `token` in `text`: a backslash that starts no valid escape.
std::optional<Finding> check_line_path(const LiteralParts& parts, const Token& token,
                                       const std::string& text);

/// For a name that is given to `dlsym`. It may be meant for a library that was built without glyphcc, so it
/// stays as it is.
std::optional<Finding> check_lookup(const LiteralParts& parts, SourceRange range);

}  // namespace glyphcc
