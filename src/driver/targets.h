// One source for several targets. The library's `build` and the command line both come through here.
#pragma once

#include <optional>

#include <glyphcc/module.h>

#include "driver/executor_pool.h"
#include "driver/pipeline.h"

namespace glyphcc {

/// `archs` with `native` replaced by the architectures of this machine's GPUs, and each target once.
Result<Strings> expand_native(const Strings& archs);

/// The targets in a job's flags that concern its language, expanded; one empty name if there is none.
Result<Strings> targets_of(const Job& job);

/// Whether `--symbols` asks for the original names.
Result<bool> wants_original_symbols(const Arguments& arguments);

struct BuildPlan {
  std::vector<Job> jobs;  ///< One for each target.
  bool original_symbols = false;
};

/// Without a `format`, each target's name decides it.
Result<BuildPlan> plan_build(const Job& job, const Strings& targets, std::optional<Format> format,
                             bool original_symbols);

struct Built {
  Module module;
  std::vector<Outcome> outcomes;  ///< For each build. The images have moved to the module.
};

/// Runs the jobs in parallel. `notify` hears of each as it ends, one call at a time.
Built run_plan(const BuildPlan& plan, unsigned lanes, ExecutorPool& executors,
               const std::function<void(const Build&)>& notify = {});

}  // namespace glyphcc
