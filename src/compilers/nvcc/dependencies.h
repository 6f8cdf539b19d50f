// What makes it safe to store the reply of a compiler that opens files itself.
//
// The key holds what is known beforehand: the command, the user's text and the environment. The rest is
// recorded while the compiler runs, and is compared on each recall: every file that it has read, every place
// where a new header would be found first, and its own programs.
#pragma once

#include <optional>

#include "compilers/nvcc/command.h"

namespace glyphcc {

/// For the key. Nothing if the reply depends on the clock, or on the GPUs of this machine.
std::optional<std::string> known_beforehand(const DriverCommand& driver, const Job& job, const Unit& unit);

/// A run that has ended, while its scratch folder is still there.
struct RecordedRun {
  const DriverCommand& driver;
  const Session& session;
  const Flags& flags;
  const Unit& unit;
  FileTime start;
  bool is_for_cache;  ///< Otherwise only `more_headers` is wanted.
};

/// Fills in the reply's `reads` and `more_headers`.
void add_dependencies(const RecordedRun& run, Reply& reply);

}  // namespace glyphcc
