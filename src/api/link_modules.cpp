// The library's `link` and `from_binaries`.
#include <algorithm>

#include "api/build_state.h"
#include "api/library_options.h"
#include "compilers/cuda_driver.h"
#include "compilers/nvrtc/link_inputs.h"
#include "options/reader.h"
#include "os/threads.h"
#include "pipeline/link.h"

namespace glyphcc {
namespace {

/// Machine code is the quickest to link and LTO-IR the best, so PTX comes last; then the newest wins.
const Build* best_build(const Module& module, const Target& target) {
  const auto wanted = Arch::parse(target.name);
  const Build* best = nullptr;
  std::pair<bool, int> best_rank;
  for (const Build& build : module.builds()) {
    const auto arch = Arch::parse(build.target());
    if (!build.ok() || !(arch && wanted ? can_link(*arch, *wanted) : build.target() == target.name)) continue;
    const auto rank = arch ? std::pair(arch->kind != Arch::Kind::compute, arch->version) : best_rank;
    if (best && rank <= best_rank) continue;
    best = &build;
    best_rank = rank;
  }
  return best;
}

std::vector<Target> default_targets(const Module& module) {
  std::vector<Target> targets;
  for (const Build& build : module.builds()) {
    auto arch = Arch::parse(build.target());
    if (arch) arch->kind = Arch::Kind::sm;
    if (!build.target().empty()) targets.push_back(arch ? Target::of(*arch) : Target::named(build.target()));
  }
  return targets;
}

Build link_for(const Target& target, const std::vector<Module>& modules, const ParsedOptions& options,
               Executor& executor) {
  LinkJob job{.target = target, .flags = options.flags, .spelling = options.spelling};
  for (const Module& module : modules) {
    const std::string name = concat("module ", job.inputs.size() + 1);
    const Build* build = best_build(module, target);
    if (!build) {
      Product state{.target = target.name};
      state.fail({concat(name, " has no image that can be linked for ", target.name,
                         module.ok() ? "; build it for that target" : ", since its build failed")});
      return make_build(std::move(state));
    }
    job.inputs.push_back({name, build->image()});
    extend(job.expressions, Internals::state(*build).expressions);
    extend(job.ascii_names, Internals::state(*build).ascii_names);
  }
  return make_build(run_link(job, executor));
}

}  // namespace

Result<Module> link(const std::vector<Module>& modules, const Options& options) {
  const auto parsed = parse_options(options, group::linking);
  if (!parsed) return parsed.error();
  if (modules.empty()) return Error{"there is no module to link"};
  const std::vector<Target>& named = parsed->flags.targets;
  const auto targets = expand_native(named.empty() ? default_targets(modules.front()) : named);
  if (!targets) return targets.error();
  if (targets->empty()) return Error{"module 1 has no image to link"};
  std::vector<Build> builds(targets->size(), make_build({}));
  parallel_for(builds.size(), parsed->threads, [&, cancelled = ExecutorPool::cancellation()](size_t index) {
    const auto executor = executors_for(options).borrow();
    executor->cancelled = cancelled;
    builds[index] = link_for((*targets)[index], modules, *parsed, *executor);
  });
  return Module(std::move(builds));
}

Result<Module> from_binaries(const std::vector<Binary>& binaries, const Options& options) {
  const auto parsed = parse_options(options);
  if (!parsed) return parsed.error();
  // Only its driver can judge an OpenCL binary, and PoCL crashes on a truncated one.
  const auto executor = ExecutorPool::shared(Executor::Mode::isolated).borrow();
  std::vector<Build> builds;
  builds.reserve(binaries.size());
  for (const auto& [bytes, target] : binaries)
    builds.push_back(make_build(adopt_binary(bytes, Target::named(target), parsed->flags.limits, *executor)));
  return Module(std::move(builds));
}

}  // namespace glyphcc
