#pragma once

#include "driver/pipeline.h"

namespace glyphcc {

/// The compiler's reply to `request`: from the cache if it is there, without loading the compiler.
/// Otherwise a long-lived executor precompiles the toolkit's headers that the source starts with.
CompileReply compile_or_recall(const Job& job, const Prepared& prepared, const CompileRequest& request,
                               Executor& executor, bool& recalled);

/// The same for a question of glyphcc's own, which is not counted as a compile.
CompileReply ask_or_recall(const Job& job, const Prepared& prepared, const CompileRequest& request,
                           Executor& executor);

}  // namespace glyphcc
