#pragma once

#include <glyphcc/program.h>

#include "options/flags.h"

namespace glyphcc {

/// The library's `Options`, in the terms of the command line.
struct ParsedOptions {
  Flags flags;  ///< `archs` has the targets too.
  unsigned lanes = 1;
  bool original_symbols = false;
};

Result<ParsedOptions> parse_options(const Options& options);

}  // namespace glyphcc
