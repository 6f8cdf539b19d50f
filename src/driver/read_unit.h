#pragma once

#include "driver/pipeline.h"

namespace glyphcc {

/// Fills in `prepared.unit` and `prepared.diagnostics` from `prepared.request`. If the unit needs Clang's
/// preprocessor, the compiler is first asked which macros it has, and the request's prelude is mended to
/// match.
Result<> read_unit(const Job& job, Prepared& prepared, Executor& executor);

}  // namespace glyphcc
