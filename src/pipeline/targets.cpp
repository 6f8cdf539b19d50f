// Makes one job for each target and runs them, in parallel if asked, until the caller's condition to stop is
// met.
#include "pipeline/targets.h"

#include <mutex>

#include "base/policy.h"
#include "os/threads.h"

namespace glyphcc {
namespace {

std::vector<Outcome> run_each(const std::vector<Job>& jobs, const TargetLoop& loop,
                              const std::function<Outcome(const Job&)>& run) {
  std::vector<std::optional<Outcome>> slots(jobs.size());
  std::atomic<bool> stopped = false;
  std::mutex notifying;
  parallel_for(jobs.size(), loop.threads, [&](size_t index) {
    if (stopped && index != 0) return;
    const Outcome& outcome = slots[index].emplace(run(jobs[index]));
    if (loop.until == Until::first || (loop.until == Until::failure && outcome.status() != Status::ok) ||
        (outcome.compiler && outcome.compiler->facts.covers_every_target)) {
      stopped = true;
    }
    const std::scoped_lock lock(notifying);
    if (loop.notify) loop.notify(index, outcome);
  });
  std::vector<Outcome> outcomes;
  for (std::optional<Outcome>& slot : slots) {
    if (slot) outcomes.push_back(std::move(*slot));
  }
  return outcomes;
}

}  // namespace

Result<std::vector<Job>> jobs_for_targets(const Job& job) {
  const auto targets = choose_back_end(job).targets(job);
  if (!targets) return targets.error();
  std::vector<Job> jobs;
  for (const Target& target : *targets) {
    jobs.emplace_back(job).target = target;
    if (target.kind == Target::Kind::arch) jobs.back().flags.targets = *targets;
  }
  return jobs;
}

std::vector<Outcome> run_jobs(const std::vector<Job>& jobs, ExecutorPool& executors, const TargetLoop& loop) {
  return run_each(jobs, loop, [&, cancelled = ExecutorPool::cancellation()](const Job& job) {
    const auto executor = executors.borrow();
    executor->cancelled = cancelled;
    return run_job(job, *executor);
  });
}

std::vector<Outcome> check_targets(const Job& job, Executor& executor, Until until) {
  const auto jobs = jobs_for_targets(job);
  if (!jobs) return {{.failure = jobs.error()}};
  return run_each(*jobs, {.until = until}, [&](const Job& one) { return run_job(one, executor); });
}

std::vector<Diagnostic> diagnostics_of(const std::vector<Outcome>& outcomes) {
  std::vector<Diagnostic> all;
  for (const Outcome& outcome : outcomes) extend(all, outcome.diagnostics);
  if (outcomes.size() > 1) drop_repeats(all);
  return all;
}

}  // namespace glyphcc
