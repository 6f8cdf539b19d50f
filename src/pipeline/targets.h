// One source for several targets. Every command, and the library, goes through this one loop.
#pragma once

#include <optional>

#include "pipeline/pipeline.h"
#include "worker/executor_pool.h"

namespace glyphcc {

/// A copy of `job` for each of its targets.
Result<std::vector<Job>> jobs_for_targets(const Job& job);

/// When no further target is begun.
enum class Until { last, failure, first };

struct TargetLoop {
  unsigned threads = 1;
  Until until = Until::last;

  /// Hears of each job as it ends, with its index, one call at a time.
  std::function<void(size_t, const Outcome&)> notify;
};

/// The outcomes of the jobs that were run, in order: at least the first.
std::vector<Outcome> run_jobs(const std::vector<Job>& jobs, ExecutorPool& executors, const TargetLoop& loop);

/// Both, on one executor, for a caller that wants only the diagnostics.
std::vector<Outcome> check_targets(const Job& job, Executor& executor, Until until);

/// Those of all the outcomes, with one that several share given once.
std::vector<Diagnostic> diagnostics_of(const std::vector<Outcome>& outcomes);

}  // namespace glyphcc
