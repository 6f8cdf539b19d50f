// Makes the expectations in a file's comments agree with the diagnostics that it really gets.
#pragma once

#include <string>
#include <vector>

#include "tools/verify/match.h"

namespace glyphcc {

/// The edits after which the expectations of the file `name` describe the diagnostics that were seen.
///
/// Those that were met keep their wording, and their line if it moves. Those that were missed go,
/// unless they are about the PTX, where only the author knows what matters. `written` is all that
/// `text` holds and `active` those that were compared, the headers' too.
std::vector<Replacement> update_expectations(const std::string& text, const std::string& name,
                                             std::span<const Expectation> written,
                                             std::span<const Expectation> active,
                                             const Comparison& comparison);

/// The tokens of `text` in their lines, without comments. No update may change this.
std::string code_of(const std::string& text);

}  // namespace glyphcc
