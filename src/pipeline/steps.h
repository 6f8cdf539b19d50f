// The work that is done in a worker.
#pragma once

#include "explain/parse/explain.h"
#include "worker/executor.h"

namespace glyphcc {

/// The front end's `preprocess` and `explain`, under the request's limits.
Result<Unit> preprocess(const UnitRequest& request, Executor& executor);
Result<Parse> explain(const ParseRequest& request, Executor& executor);

/// The worker's `main`. It answers those two, and the steps of the back ends.
[[noreturn]] void run_worker();

}  // namespace glyphcc
