// Computed includes whose header the compiler must choose, since Clang's preprocessor cannot vouch for one.
//
// Every header that such a directive may name is loaded. assemble.h then lets the compiler reach those, and
// nothing else.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "unit/loader.h"

namespace glyphcc {

/// What Clang's preprocessor has made of one computed include.
struct Meanings {
  std::map<std::string, Include> headers;  ///< By name, with its delimiters.
  bool is_disputed = false;                ///< The compiler may give it another name.
};

/// A `__has_include` in `file`, with a name that its macros may give it.
struct PossibleTest {
  FileIndex file;
  Include test;
};

/// Gives a computed include its name if only one is possible, and fills `File::choices` for the others.
/// `seen` has those that the preprocessor has reached, by the start of their range. With `has_disputes`, any
/// definition of a macro may be the compiler's, and the computed tests are given too.
std::vector<PossibleTest> settle_computed_includes(Loader& loader, std::map<Position, Meanings> seen,
                                                   bool has_disputes);

}  // namespace glyphcc
