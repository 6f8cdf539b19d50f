// Checks that a repair does not change how the text around it is split into tokens.
#pragma once

#include <string>
#include <vector>

#include "base/strings.h"
#include "text/source_map.h"

namespace glyphcc {

/// Lexes `text` as it would be after all the `repairs`, each of which is one or more replacements.
///
/// For each it gives nothing if the tokens are those that were meant, and otherwise what would go wrong,
/// such as "it would start a comment". Those that pass may be applied together, without the others.
Strings check_repairs(const std::string& text, const std::vector<std::vector<Replacement>>& repairs);

}  // namespace glyphcc
