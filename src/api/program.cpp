// The library's `Program`, which makes a job of its sources and runs the pipeline for each target.
#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "api/build_state.h"
#include "api/library_options.h"
#include "pipeline/kept_source.h"
#include "pipeline/sanitize.h"
#include "pipeline/targets.h"
#include "text/embedding.h"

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
    job.flags.preprocessing.forced_includes.push_back({added.name});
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
  const std::vector<Target>& targets = job->flags.targets;
  if (job->flags.language == Language::unstated &&
      std::ranges::count(targets, Target::Kind::opencl_device, &Target::kind) != 0)
    job->flags.language = Language::opencl;
  const auto stray = std::ranges::find_if(targets, &Target::is_cuda);
  if (stray != targets.end() && job->flags.is_opencl(job->main.name))
    return Error{concat("'", stray->name, "' is no target for OpenCL; give a device's, such as opencl:0:0")};

  Embedding copy{.source_name = path_for_profilers(job->main.name, job->main.bytes, job->flags)};
  if (!copy.source_name.empty()) {  // Its diagnostics keep the name that was given.
    copy.file_name = std::exchange(job->main.name, copy.source_name);
    copy.source = copy.file = replace_all(job->main.bytes, "\r\n", "\n");
    copy.offsets.resize(copy.source.size() + 1);
    std::iota(copy.offsets.begin(), copy.offsets.end(), 0);
  }
  auto jobs = jobs_for_targets(*job);
  if (jobs) jobs = with_formats(std::move(*jobs), {}, parsed->spelling);
  if (!jobs) return jobs.error();
  if (jobs->front().format == Format::optixir)
    return Error{
        "a module cannot hold OptiX IR; compile to PTX, which OptiX takes too, or use 'glyphcc compile'"};
  std::vector<Build> builds(jobs->size(), make_build({}));
  const auto finish = [&](size_t index, const Outcome& outcome) {
    Product product = product_of((*jobs)[index], outcome, parsed->spelling);
    move_to_file(product.diagnostics, copy);
    builds[index] = make_build(std::move(product));
    if (notify) notify(builds[index]);
  };
  run_jobs(*jobs, executors_for(options), {.threads = parsed->threads, .notify = finish});
  return Module(std::move(builds));
}

}  // namespace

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
  auto file = sanitize_file(source, parsed->flags, *executors_for(options).borrow());
  if (!file) return file.error();
  if (has_errors(file->diagnostics)) return Sanitized{Status::source_error, {}, std::move(file->diagnostics)};
  return Sanitized{Status::ok, std::move(file->text), std::move(file->diagnostics)};
}

}  // namespace glyphcc
