// `glyphcc compile`.
#include "cli/command.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "api/build_state.h"
#include "cli/outputs.h"
#include "os/paths.h"
#include "pipeline/kernel_remarks.h"
#include "tools/compile/plan.h"

namespace glyphcc::cli {
namespace {

WriteGuard guard_for(const Arguments& arguments, const std::vector<Outcome>& outcomes) {
  WriteGuard guard;
  guard.protect(arguments.values(Option::input));
  for (const Outcome& outcome : outcomes) {
    guard.protect(inputs_of(outcome));
    for (const std::string& folder : outcome.prepared.request.environment.toolkit_dirs)
      guard.protect_folder(folder);
  }
  return guard;
}

/// A kernel or a variable may be there for some architectures alone.
std::vector<MappedSymbol> symbols_of_all(const std::vector<Build>& builds) {
  std::vector<MappedSymbol> all;
  std::set<std::tuple<MappedSymbol::Kind, std::string, std::string>> listed;
  for (const Build& build : builds) {
    for (const MappedSymbol& one : Internals::state(build).symbols()) {
      if (listed.emplace(one.kind, one.name, one.symbol).second) all.push_back(one);
    }
  }
  return all;
}

Result<std::vector<Output>> outputs_of(const Arguments& arguments, const Plan& plan,
                                       const std::vector<Outcome>& outcomes) {
  std::vector<Build> builds;
  for (const Outcome& outcome : outcomes) {
    Product product = product_of(plan.jobs[builds.size()], outcome, plan.spelling);
    if (product.status != Status::ok) return Error{product.diagnostics.back().message, product.status};
    builds.push_back(make_build(std::move(product)));
  }
  Strings inputs;
  std::set<std::string> listed;
  for (const Outcome& outcome : outcomes) {
    for (const Strings& paths : {dependencies(outcome.prepared.unit), outcome.reply.more_headers}) {
      std::ranges::copy_if(paths, std::back_inserter(inputs),
                           [&](const std::string& path) { return listed.insert(path).second; });
    }
  }
  auto image =
      plan.emit == Emit::fatbin || outcomes.size() > 1 ? Module(builds).fatbin() : builds.front().image();
  if (!image) return image.error();
  const std::string stem = without_extension(plan.output);
  std::vector<MappedSymbol> symbols = symbols_of_all(builds);
  if (plan.emit == Emit::header) {
    const std::string name = file_name(plan.output == "-" ? plan.jobs.front().main.name : plan.output);
    *image = embedding_header(name.substr(0, name.find('.')), *image, symbols);
  }

  // The image comes last: if another file cannot be written, a build sees that it is out of date.
  std::vector<Output> files;
  if (const auto path = arguments.last(Option::symbol_map)) {
    for (const Build& build : builds) {
      if (plan.jobs.front().flags.resource_usage) add_resources(symbols, build.log());
    }
    files.push_back({*path, symbol_map(symbols)});
  }
  if (arguments.has(Option::write_dependencies) || arguments.has(Option::dependency_file)) {
    auto rule = dependency_rule(arguments, plan.output, inputs);
    if (!rule) return rule.error();
    files.push_back({arguments.last(Option::dependency_file).value_or(stem + ".d"), std::move(*rule)});
  }
  files.push_back({plan.output, std::move(*image)});
  return files;
}

int compile(const Arguments& arguments, Reporter& reporter) {
  const auto plan = make_plan(arguments);
  const auto most_threads = threads_of(arguments);
  if (!plan || !most_threads) return reporter.report(plan ? most_threads.error() : plan.error());
  if (plan->output == "-" && reporter.writes_standard_output())
    return fail({"the image and the diagnostics cannot both go to standard output; give -o a file"});

  ExecutorPool executors(Executor::Mode::isolated);
  const std::vector<Outcome> outcomes = run_jobs(plan->jobs, executors, {.threads = *most_threads});
  for (const Outcome& outcome : outcomes) {
    if (plan->jobs.front().flags.verbose) print_error(describe(outcome));
  }
  std::vector<Diagnostic> diagnostics = diagnostics_of(outcomes);
  extend(diagnostics, template_remarks(plan->jobs.front(), outcomes.front()));
  reporter.report(diagnostics);

  const Outcome& worst = *std::ranges::max_element(outcomes, {}, &Outcome::status);
  WriteGuard guard = guard_for(arguments, outcomes);
  const auto kept = arguments.has(Option::keep) ? kept_files(worst) : std::vector<Output>();
  if (!kept.empty()) {
    const auto written = guard.write_below(*arguments.last(Option::keep), kept);
    if (!written) return reporter.report(written.error());
  }
  if (worst.failure) return reporter.report(*worst.failure);
  if (worst.status() != Status::ok) return static_cast<int>(worst.status());
  const auto outputs = outputs_of(arguments, *plan, outcomes);
  const auto written = outputs ? guard.write(*outputs) : outputs.error();
  return written ? 0 : reporter.report(written.error());
}

}  // namespace

constexpr CommandInfo compile_command{
    "compile",
    "FILE [-o OUT] [OPTION...]",
    "Compile device code with NVRTC, nvcc or OpenCL",
    R"(Without -o, the output is named after FILE, in the working folder. Repeat -arch for a fatbin.
A file with host code or host headers goes to nvcc.

example:
  glyphcc compile sph.cu -o sph.ptx
  glyphcc compile sph.cu -arch=sm_90 --name 'θstep<float>' --symbol-map sph.json -o sph.cubin
)",
    group::flags | group::reporting | group::parallel | group::output | group::compile_only | group::naming,
    with_reporter<compile>};

}  // namespace glyphcc::cli
