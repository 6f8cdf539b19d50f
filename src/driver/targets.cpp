#include "driver/targets.h"

#include <algorithm>

#include "backends/cuda_driver.h"
#include "driver/build_state.h"
#include "support/threads.h"

namespace glyphcc {
namespace {

Format format_for(const Job& job, std::optional<Format> wanted) {
  if (job.flags.is_opencl(job.main.name)) return Format::opencl;
  if (wanted == Format::ptx) return Format::ptx;
  if (job.arch.starts_with("lto_") || job.flags.passes({"-dlto", "--dlink-time-opt"})) return Format::ltoir;
  return wanted.value_or(job.arch.starts_with("sm_") ? Format::cubin : Format::ptx);
}

/// The library's earlier sources are forced includes from memory, which no user has put on a command line.
void hide_forced_sources(const Job& job, std::vector<Diagnostic>& diagnostics) {
  for (Diagnostic& diagnostic : diagnostics) {
    std::vector<Place>& stack = diagnostic.included_from;
    if (stack.empty() || stack.front().file != "<command line>") continue;
    const std::string& outermost = (stack.size() > 1 ? stack[1] : diagnostic.place).physical_file;
    if (std::ranges::count(job.headers, outermost, &Source::name) != 0) stack.erase(stack.begin());
  }
}

Build finish(const Job& job, Outcome& outcome, bool original_symbols) {
  hide_forced_sources(job, outcome.diagnostics);
  BuildState state{.target = outcome.reply.arch.empty() ? job.arch : outcome.reply.arch,
                   .status = outcome.status,
                   .diagnostics = outcome.diagnostics,
                   .options = outcome.request.options,
                   .log = outcome.reply.log,
                   .ascii_names = outcome.prepared.unit.names.ascii_names};
  if (outcome.status == Status::ok && original_symbols) {
    if (const auto restored = restore_symbols(outcome); !restored) {
      outcome.status = restored.error().status;
      outcome.problem = restored.error().message;
    }
  }
  if (!outcome.problem.empty()) state.fail({outcome.problem, outcome.status});
  if (state.status == Status::ok) {
    state.add(map_symbols(job, outcome));
    state.image = std::move(outcome.reply.image);
  }
  return make_build(std::move(state));
}

}  // namespace

Result<Strings> expand_native(const Strings& archs) {
  Strings expanded;
  for (const std::string& arch : archs) {
    const auto meant = arch == "native" ? native_archs() : Strings{arch};
    if (!meant) return meant.error();
    for (const std::string& one : *meant) {
      if (std::ranges::count(expanded, one) == 0) expanded.push_back(one);
    }
  }
  return expanded;
}

Result<Strings> targets_of(const Job& job) {
  Strings archs = job.flags.archs;
  if (job.flags.is_opencl(job.main.name)) std::erase_if(archs, is_cuda_target);
  return archs.empty() ? Strings{""} : expand_native(archs);
}

Result<bool> wants_original_symbols(const Arguments& arguments) {
  const auto index =
      choose({Option::symbols, "--symbols", arguments.last(Option::symbols).value_or("mangled")},
             {"mangled", "original"});
  if (!index) return index.error();
  return *index == 1;
}

Result<BuildPlan> plan_build(const Job& job, const Strings& targets, std::optional<Format> format,
                             bool original_symbols) {
  BuildPlan plan{.original_symbols = original_symbols};
  for (const std::string& target : targets) {
    Job& one = plan.jobs.emplace_back(job);
    one.arch = target;
    one.format = format_for(one, format);
    if (original_symbols && one.format != Format::cubin) {
      return Error{
          "only a cubin can hold the original names; write a .cubin or give only sm_NN architectures, or use "
          "--symbol-map"};
    }
  }
  return plan;
}

Built run_plan(const BuildPlan& plan, unsigned lanes, ExecutorPool& executors,
               const std::function<void(const Build&)>& notify) {
  std::vector<Outcome> outcomes(plan.jobs.size());
  std::vector<Build> builds(plan.jobs.size(), make_build({}));
  std::mutex notifying;
  parallel_for(outcomes.size(), lanes, [&](size_t index, unsigned /*lane*/) {
    outcomes[index] = run_job(plan.jobs[index], *executors.borrow());
    builds[index] = finish(plan.jobs[index], outcomes[index], plan.original_symbols);
    const std::scoped_lock lock(notifying);
    if (notify) notify(builds[index]);
  });
  return {Module(std::move(builds)), std::move(outcomes)};
}

}  // namespace glyphcc
