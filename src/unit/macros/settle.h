// Keeps the meaning of the literals that macros stringify, join or give a prefix.
//
// Where all of a literal's uses agree, it is respelled in place. Otherwise, and for `#x`, the one invocation
// is replaced by its expansion. That is done only where reading the expansion again must give the same
// tokens; elsewhere it is an error.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "unit/loader.h"

namespace glyphcc {

/// What one invocation of a macro has given, each time that its file was read.
struct Expansion {
  SourceRange range;
  std::string text;
  bool faithful = true;  ///< The compiler would make the same tokens of `text` as of the invocation.
  int count = 0;
  std::string stringified;         ///< A literal that `#` made, if any.
  std::vector<Position> literals;  ///< Those used otherwise than the lexical pass assumed.

  /// The pasted literals that have been traced to their operands: spelling, use, and lack of a prefix.
  std::set<std::tuple<std::string, LiteralUse, bool>> pasted;
};

struct LiteralUses {
  std::set<LiteralUse> all;
  bool outside_expansions = false;  ///< One that was not assumed is in no invocation that could be replaced.
};

/// What the preprocessor has done with the literals that need rewriting.
struct SeenLiterals {
  std::map<Position, Expansion> expansions;
  std::map<Position, LiteralUses> uses;
  std::set<Position> after_paste;  ///< Those with `##` before them, which must not gain a prefix.
};

/// The literal that needs rewriting and starts there, or null.
const Literal* literal_at(const LoadedFiles& files, Position position);

/// The number of inclusions of a position's file in which the position was not skipped.
using LiveCount = std::function<int(Position)>;

/// Writes the respellings, the expansions and the errors into `files`.
void settle_literals(LoadedFiles& files, const Environment& environment, SeenLiterals seen,
                     const LiveCount& live_count);

}  // namespace glyphcc
