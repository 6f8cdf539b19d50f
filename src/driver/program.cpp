#include <algorithm>
#include <unordered_set>

#include "backends/cuda_driver.h"
#include "driver/library_options.h"
#include "driver/sanitize.h"
#include "driver/targets.h"

namespace glyphcc {
namespace {

/// All sources but the last become forced includes, so that each keeps its own name, lines and encoding.
Result<Job> make_job(const Program& program, Flags flags) {
  if (program.sources.empty()) return Error{"the program has no source"};
  Job job{.headers = program.headers, .flags = std::move(flags)};
  for (const Source& source : program.sources) {
    Source& added = &source == &program.sources.back() ? job.main : job.headers.emplace_back();
    added = source;
    if (source.name.empty()) added.name = concat("<source ", &source - program.sources.data() + 1, '>');
    if (&added == &job.main) break;
    if (added.name.find_first_of("\"\r\n") != std::string::npos)
      return Error{concat("one of several sources cannot be named '", added.name,
                          "'; leave out quotes and line ends")};
    job.flags.forced_includes.push_back(added.name);
  }
  std::unordered_set<std::string_view> names{job.main.name};
  for (const Source& header : job.headers) {
    if (header.name.empty()) return Error{"a header has no name; give it the one that #include uses"};
    if (!names.insert(header.name).second)
      return Error{concat("the program has two files named '", header.name, "'; give each its own name")};
  }
  return job;
}

Result<Module> build_and_notify(const Program& program, const Options& options,
                                const std::function<void(const Build&)>& notify) {
  auto parsed = parse_options(options);
  if (!parsed) return parsed.error();
  auto job = make_job(program, std::move(parsed->flags));
  if (!job) return job.error();
  job->cache_dir = options.cache;
  const Strings& archs = job->flags.archs;
  const auto is_device = [](const std::string& target) { return target.starts_with("opencl:"); };
  if (job->flags.language.empty() && std::ranges::any_of(archs, is_device)) job->flags.language = "cl";
  const auto stray = std::ranges::find_if(archs, is_cuda_target);
  if (stray != archs.end() && job->flags.is_opencl(job->main.name))
    return Error{concat("'", *stray, "' is no target for OpenCL; give a device's, such as opencl:0:0")};

  const auto targets = targets_of(*job);
  const auto plan = targets ? plan_build(*job, *targets, {}, parsed->original_symbols) : targets.error();
  if (!plan) return plan.error();
  return run_plan(*plan, parsed->lanes, ExecutorPool::shared(options.isolate), notify).module;
}

}  // namespace

Result<ParsedOptions> parse_options(const Options& options) {
  const auto words = expand_response_files(options.flags);
  auto arguments =
      words ? parse_arguments(*words, group::flags | group::compile_only | group::naming | group::parallel)
            : words.error();
  if (!arguments) return arguments.error();
  using enum Option;
  for (const Argument& argument : arguments->all) {
    if (argument.id == input) return Error{concat("'", argument.value, "' is not a flag")};
    for (const Option id :
         {emit, symbol_map, keep, write_dependencies, dependency_file, dependency_target, help}) {
      if (argument.id == id)
        return Error{concat("the flag ", argument.spelling, " is only for the command line")};
    }
  }
  std::vector<Argument> targets;
  targets.reserve(options.targets.size());
  for (const std::string& target : options.targets) targets.push_back({arch, "-arch", target});
  arguments->all.insert(arguments->all.begin(), targets.begin(), targets.end());

  ParsedOptions parsed;
  if (const auto applied = apply(*arguments, parsed.flags); !applied) return applied.error();
  if (parsed.flags.backend == Backend::nvcc || parsed.flags.backend == Backend::none)
    return Error{"the library compiles with NVRTC or OpenCL; leave out --backend"};
  const auto lanes = lanes_of(*arguments);
  const auto original = lanes ? wants_original_symbols(*arguments) : lanes.error();
  if (!original) return original.error();
  parsed.lanes = *lanes;
  parsed.original_symbols = *original;
  return parsed;
}

Result<Module> build(const Program& program, const Options& options) {
  return build_and_notify(program, options, {});
}

std::future<Result<Module>> build_async(Program program, Options options,
                                        std::function<void(const Build&)> notify) {
  return std::async(std::launch::async, build_and_notify, std::move(program), std::move(options),
                    std::move(notify));
}

Result<Sanitized> sanitize(const Source& source, const Options& options) {
  const auto parsed = parse_options(options);
  if (!parsed) return parsed.error();
  auto file = sanitize_file(source, parsed->flags, *ExecutorPool::shared(options.isolate).borrow());
  if (!file) return file.error();
  if (has_errors(file->diagnostics)) return Sanitized{Status::source_error, {}, std::move(file->diagnostics)};
  return Sanitized{Status::ok, std::move(file->text), std::move(file->diagnostics)};
}

}  // namespace glyphcc
