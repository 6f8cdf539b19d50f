// The files that `compile` writes besides the image.
#pragma once

#include <string>
#include <vector>

#include "os/write_guard.h"
#include "pipeline/pipeline.h"
#include "pipeline/symbols.h"

namespace glyphcc::cli {

/// A rule for make or ninja, with an empty rule for each header so that removing one breaks no build.
/// Its targets are those of `-MT` and `-MQ`, or else `output`.
Result<std::string> dependency_rule(const Arguments& arguments, const std::string& output,
                                    const Strings& files);

std::string symbol_map(const std::vector<MappedSymbol>& symbols);

/// A C and C++ header that holds `image`, and each symbol's name. Its identifiers start with `stem`.
std::string embedding_header(std::string_view stem, std::string_view image,
                             const std::vector<MappedSymbol>& symbols);

/// What the compiler was given and what it said, by their names below the folder of `--keep`.
std::vector<Output> kept_files(const Outcome& outcome);

}  // namespace glyphcc::cli
