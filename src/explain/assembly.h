// ptxas knows only lines of PTX. The line tables in that PTX lead back to the source.
#pragma once

#include "explain/locator.h"

namespace glyphcc {

/// Whether `log` has an error that `trace_assembly` could place.
bool has_assembler_error(std::string_view log);

/// Fills in the `origins` of ptxas's errors. `ptx` is what it was given.
void trace_assembly(std::vector<LogEntry>& entries, std::string_view ptx, const Locator& locator);

}  // namespace glyphcc
