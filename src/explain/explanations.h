// Matches what Clang has found to what the compiler has reported. Nothing here adds an error.
#pragma once

#include "explain/parse/explanation.h"
#include "explain/translate.h"
#include "source/code.h"

namespace glyphcc {

/// `parse` without what lies in a file that `unit` lacks. Clang may have followed an include that the
/// compiler never saw. The functions below need this to have been done.
Parse confined_to(const Unit& unit, Parse parse);

/// Gives each error that Clang finds at the same token its range, the macros that lead to it, and a
/// suggestion.
void locate_tokens(const Parse& parse, const Locator& locator, std::vector<Located>& all);

/// The same for one error.
void locate_token(const Explanation& explanation, const Locator& locator, Diagnostic& diagnostic);

/// Gives an error about an unknown name the header that has it, and makes one error of all that want one
/// header. Without `host_headers`, only a header that NVRTC can read is named.
enum class HostHeaders : bool { absent, present };
void advise_on_names(std::vector<Located>& all, const Locator& locator, HostHeaders host_headers);

/// Where a new `#include` goes for the sake of `use`: above the first that is sure to be reached, or else
/// above the first code and any branch that has it and not `use`.
SourceOffset place_for_include(const Locator& locator, Position use);

/// `all` with Clang's notes, fixes and places, and with one error in place of each cascade.
std::vector<Located> improved(std::vector<Located> all, const Parse& parse, const Locator& locator);

/// Whether the real headers might add something to errors that have been improved with the prelude alone.
bool wants_real_headers(const std::vector<Located>& all, const Parse& with_prelude);

/// Whether one of them is a library's call of a host function, for which nvcc tells no way from the user's
/// code.
bool lacks_origin(const std::vector<Located>& all, const Unit& unit);

/// Clang's own error, in its own words.
Located as_clang_says(const Explanation& explanation, const Locator& locator);

}  // namespace glyphcc
