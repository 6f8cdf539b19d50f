// Automatic repairs of the user's files: of Unicode faults, and of uses of what CUDA has removed.
#pragma once

#include <string>

#include "pipeline/pipeline.h"

namespace glyphcc {

/// A repair can uncover another, as a closing quote does, so they are made in rounds.
constexpr int most_rounds_of_fixes = 64;

/// The repairs in one file that are certain, whose warning is neither off nor ignored, and after which the
/// tokens are those that were meant. The reason for each that is not is added to `withheld`, if that is
/// given.
std::vector<Replacement> certain_fixes(const Unit& unit, FileIndex file, const Flags& flags,
                                       Strings* withheld = nullptr);

struct Fixed {
  size_t repairs = 0;
  Strings withheld;  ///< Why a file, or one fault in it, was left alone.
};

/// Applies `certain_fixes` to each of the unit's files on disk for which `may_change` holds, with
/// `rewrite_file`. A file keeps its encoding, mark and line ends. One whose encoding is in doubt is left
/// alone.
Result<Fixed> fix_files(const Unit& unit, const Flags& flags,
                        const std::function<bool(const std::string&)>& may_change);

/// The same for the certain fixes of the compiler's errors, which replace what CUDA has removed. The job is
/// compiled only if its `unit` has a word that one of those replaces.
Result<Fixed> migrate_files(const Job& job, const Unit& unit, Executor& executor,
                            const std::function<bool(const std::string&)>& may_change);

}  // namespace glyphcc
