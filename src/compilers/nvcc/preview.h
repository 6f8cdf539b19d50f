// A preview is the front end's look at a unit that a real preprocessor is going to read. That one decides
// which branches are live, so a preview only tells which files there are, and what may be wrong in them.
#pragma once

#include <utility>

#include "compilers/job.h"
#include "compilers/nvcc/session.h"

namespace glyphcc {

/// `flags` give the search path and the macros; the charsets, limits and buffers are the session's.
UnitRequest preview_request(Source main, Flags flags, const Session& session);

/// Whether nvcc and the host compilers need this check's errors from glyphcc. Others are faults only for
/// NVRTC, or are reported well by the compiler itself.
bool concerns_real_preprocessors(Check check);

/// `unit` with only such findings.
Unit for_real_preprocessor(Unit unit);

/// `unit` without its findings, and those as diagnostics.
std::pair<Unit, Findings> findings_taken_out(Unit unit);

}  // namespace glyphcc
