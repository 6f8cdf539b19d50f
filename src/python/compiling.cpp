// What this machine lacks, and what only the running program knows, never becomes an error.
#include "python/compiling.h"

#include "compilers/toolkit.h"
#include "explain/error_kind.h"
#include "os/paths.h"
#include "pipeline/kernel_remarks.h"
#include "source/kernels.h"
#include "text/spelling.h"
#include "unit/header_search.h"
#include "unit/stand_ins.h"

namespace glyphcc::python {
namespace {

/// The GPU is not known. This has every intrinsic in common use, and ptxas does not judge it.
constexpr const char* broad_target = "-arch=compute_90";

const Include* live_include(const Unit& unit, const std::function<bool(const Include&)>& is_wanted) {
  for (const File& file : unit.files) {
    for (const Include& include : file.lexed.includes) {
      if (!file.is_library && !include.is_test() && file.is_live(include.range.begin) && is_wanted(include))
        return &include;
    }
  }
  return nullptr;
}

/// Why a header that the compiler has missed is no fault of the kernel's; empty if it is.
std::string excuse(const Kernel& kernel, const Outcome& outcome) {
  const auto is_missed = [&](const Include& include) {
    return std::ranges::any_of(outcome.diagnostics, [&](const Diagnostic& one) {
      return is_of_missing_header(one.message) && contains(one.message, include.name);
    });
  };
  const Include* missed = live_include(outcome.prepared.unit, is_missed);
  for (const Absence& absence : missed ? kernel.absences : std::vector<Absence>()) {
    if (missed->name.starts_with(absence.prefix)) return absence.reason;
  }
  return {};
}

std::vector<Diagnostic> remarks_on_headers(const Job& job, const Prepared& prepared) {
  const Include* supplied = live_include(prepared.unit, [&](const Include& include) {
    const auto has_it = [&](const std::string& folder) { return is_file(join_path(folder, include.name)); };
    return include.reach == Reach::always && !include.target.file && find_stand_in(include.name) &&
           std::ranges::none_of(prepared.request.environment.toolkit_dirs, has_it);
  });
  return supplied ? stand_in_remarks(job, prepared.unit, supplied->name) : std::vector<Diagnostic>();
}

/// NVRTC has several errors for one name expression that it cannot read.
void fold_errors_in_names(std::vector<Diagnostic>& all, const Job& job) {
  bool is_said = false;
  std::erase_if(all, [&](const Diagnostic& one) {
    const bool is_in_name = one.place.file.empty() || one.place.file.starts_with('<');
    return is_in_name && one.severity == Severity::error && std::exchange(is_said, true);
  });
  for (Diagnostic& one : all) {
    const std::vector<std::string_view> parts = split(one.message, '"');
    if (!one.place.file.starts_with('<') || kind_of(one.message) != ErrorKind::undeclared_name ||
        parts.size() != 3)
      continue;
    NearestName nearest(parts[1]);
    for (const KernelDeclaration& declared : find_kernels(Code(job.main.bytes)))
      nearest.consider(declared.name.in(job.main.bytes), NearestName::Owner::user);
    const std::string meant = nearest.result();
    one.message = concat("the source has no kernel '", parts[1], "'",
                         meant.empty() ? "" : concat("; did you mean '", meant, "'?"));
  }
}

Compiled run(const Kernel& kernel, const Job& job, Executor& executor) {
  const std::vector<Outcome> outcomes = check_targets(job, executor, Until::failure);
  const Outcome& last = outcomes.back();
  Compiled compiled{diagnostics_of(outcomes), last.failure, last.request ? last.compiler->facts.name : "",
                    excuse(kernel, last)};
  if (!job.flags.name_expressions.empty()) fold_errors_in_names(compiled.diagnostics, job);
  compiled.lacks_headers = !compiled.obstacle.empty();
  if (!last.prepared.unit.files.empty())
    compiled.paths = paths_searched(last.prepared.unit, last.prepared.request);
  extend(compiled.paths, last.reply.more_headers);
  for (const Outcome& outcome : job.flags.verbose ? std::span(outcomes) : std::span<const Outcome>())
    compiled.commands += describe(outcome);
  if (last.request && last.status() == Status::bad_request)  // The compiler has refused its options.
    compiled.diagnostics.push_back({.message = std::exchange(compiled.failure, {})->message});
  if (!last.request) return compiled;
  compiled.syntax_only = last.compiler->facts.syntax_only;
  if (last.status() != Status::ok) return compiled;
  if (!last.reply.image.empty() || job.flags.is_opencl(job.main.name))
    compiled.symbols = map_symbols(last.reply, job.flags.name_expressions, last.prepared.unit.names);
  if (!kernel.has_stand_ins && last.compiler->facts.backend == Backend::nvrtc)
    extend(compiled.diagnostics, remarks_on_headers(job, last.prepared));
  return compiled;
}

}  // namespace

std::string source_name(const std::string& path) { return path + "-kernel.cu"; }

Result<Job> job_for(const Kernel& kernel, Job base) {
  Job job = std::move(base);
  job.main = {source_name(job.main.name), kernel.files.front().text, "UTF-8"};
  for (const WrittenText& header : std::span(kernel.files).subspan(1))
    job.headers.push_back({header.name, header.text, "UTF-8"});
  job.keeps_ptx = !kernel.names.empty();
  const bool is_opencl = kernel.compiler == "opencl";
  job.flags.language = is_opencl ? Language::opencl : Language::cuda;
  std::erase_if(job.flags.targets, [&](const Target& target) { return target.is_cuda() == is_opencl; });
  if (!kernel.obstacle.empty()) job.flags.backend = Backend::none;
  if (job.flags.backend == Backend::none) return job;

  const bool is_for_device = kernel.compiler == "nvcc-device";
  Strings words = {"--backend=" + (is_for_device ? "nvcc" : kernel.compiler)};
  for (std::string_view flag : kernel.flags)
    (consume(flag, "--name=") ? job.flags.name_expressions : words).emplace_back(flag);
  if (is_for_device) {
    const auto nvcc = find_nvcc(job.flags.nvrtc);
    auto entry = nvcc ? read_invocation(*nvcc, {"-ptx", job.main.name}) : nvcc.error();
    if (!entry) return entry.error();
    job.flags.entry = std::move(*entry);
  }
  auto flags = overlaid(std::move(job.flags), words);
  if (flags && !is_opencl && flags->targets.empty())
    flags = overlaid(std::move(*flags), Strings{broad_target});
  if (!flags) return Error{flags.error().message, Status::source_error};
  job.flags = std::move(*flags);
  return job;
}

Compiled compile_kernel(const Kernel& kernel, const Job& base, Executor& executor) {
  const auto job = job_for(kernel, base);
  if (!job && job.error().status == Status::source_error) return {{{.message = job.error().message}}};
  Compiled compiled = job ? run(kernel, *job, executor) : Compiled{.failure = job.error()};
  if (base.flags.backend == Backend::none) return compiled;
  if (!kernel.obstacle.empty()) compiled.obstacle = kernel.obstacle;
  if (compiled.obstacle.empty()) compiled.obstacle = kernel.reservation;
  const bool lacks_compiler = compiled.failure && compiled.failure->status == Status::bad_request;
  if (!lacks_compiler && !compiled.lacks_headers) return compiled;
  if (lacks_compiler) compiled.obstacle = "its compiler is missing";
  Job unjudged = base;
  unjudged.flags.backend = Backend::none;
  compiled.diagnostics = compile_kernel(kernel, unjudged, executor).diagnostics;
  compiled.compiler.clear();
  return compiled;
}

}  // namespace glyphcc::python
