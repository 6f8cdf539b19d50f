#include <algorithm>
#include <deque>

#include "binary/fatbin.h"
#include "cache/store.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "diagnostics/policy.h"
#include "options/project.h"
#include "support/paths.h"
#include "support/threads.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

enum class Emit { ptx, cubin, fatbin, ltoir, header, opencl };
const char* const emit_names[] = {"ptx", "cubin", "fatbin", "ltoir", "h", "bin"};

struct Plan {
  Emit emit = Emit::ptx;
  std::string output;
  std::vector<Job> jobs;  ///< One for each target.
  bool original_symbols = false;
};

Result<Emit> choose_emit(const Arguments& arguments, const Job& job) {
  const bool opencl = job.flags.is_opencl(job.main.name);
  const Strings names(std::begin(emit_names), std::end(emit_names));
  Emit emit = opencl ? Emit::opencl : job.flags.archs.size() > 1 ? Emit::fatbin : Emit::ptx;
  const std::string suffix =
      replace_all(extension(arguments.last(Option::output).value_or("")), ".hpp", ".h");
  if (const auto name = arguments.last(Option::emit)) {
    const auto index = choose({Option::emit, "--emit", *name}, names);
    if (!index) return index.error();
    emit = static_cast<Emit>(*index);
  } else if (const auto index = choose({Option::emit, {}, suffix.empty() ? "" : suffix.substr(1)}, names)) {
    emit = static_cast<Emit>(*index);
  }
  if (emit != Emit::header && opencl != (emit == Emit::opencl)) {
    return Error{opencl ? "OpenCL source compiles to the device's own binary; use --emit=bin or --emit=h"
                        : "'bin' is for OpenCL; use ptx, cubin, fatbin, ltoir or h for CUDA, or give -x cl"};
  }
  if (job.flags.archs.size() > 1 && emit != Emit::fatbin && emit != Emit::header) {
    return Error{concat("a ", emit_names[static_cast<size_t>(emit)],
                        " file holds one architecture; write a .fatbin for several")};
  }
  return emit;
}

Format format_for(Emit emit, const Job& job) {
  if (job.flags.is_opencl(job.main.name)) return Format::opencl;
  if (emit == Emit::ltoir || (emit != Emit::ptx && (job.arch.starts_with("lto_") ||
                                                    job.flags.passes({"-dlto", "--dlink-time-opt"}))))
    return Format::ltoir;
  if (emit == Emit::ptx) return Format::ptx;
  return emit == Emit::cubin || job.arch.starts_with("sm_") || job.arch == "native" ? Format::cubin
                                                                                    : Format::ptx;
}

Result<Plan> make_plan(const Arguments& arguments) {
  const Strings inputs = arguments.values(Option::input);
  if (inputs.size() != 1)
    return Error{inputs.empty() ? "compile needs a source file; see --help"
                                : concat("compile takes one source file, but '", inputs[1],
                                         "' is a second; see --help")};
  auto flags = Project(arguments).settings_for(inputs.front());
  if (!flags) return flags.error();
  if (flags->backend == Backend::none || flags->backend == Backend::nvcc) {
    if (arguments.has(Option::backend))
      return Error{
          "compile uses NVRTC or OpenCL; use 'glyphcc check', or 'glyphcc wrap nvcc' to build with nvcc"};
    flags->backend = Backend::automatic;
  }
  auto source = read_source(inputs.front(), flags->limits);
  if (!source) return source.error();
  Job job{.main = std::move(*source), .flags = std::move(*flags), .cache_dir = default_cache_dir()};

  const auto emit = choose_emit(arguments, job);
  if (!emit) return emit.error();
  const auto symbols =
      choose({Option::symbols, "--symbols", arguments.last(Option::symbols).value_or("mangled")},
             {"mangled", "original"});
  if (!symbols) return symbols.error();
  const std::string leaf = file_name(inputs.front());
  const std::string usual = concat(leaf.substr(0, leaf.size() - extension(leaf).size()), '.',
                                   emit_names[static_cast<size_t>(*emit)]);
  Plan plan{*emit, arguments.last(Option::output).value_or(leaf == "-" ? "-" : usual), {}, *symbols == 1};
  if (*emit == Emit::header && !arguments.has(Option::output) && leaf != "-") plan.output = leaf + ".h";
  for (const std::string& arch : job.flags.archs.empty() ? Strings{""} : job.flags.archs) {
    Job& one = plan.jobs.emplace_back(job);
    one.arch = arch;
    one.format = format_for(*emit, one);
    if (plan.original_symbols && one.format != Format::cubin) {
      return Error{
          "only a cubin can hold the original names; write a .cubin or give only sm_NN architectures, or use "
          "--symbol-map"};
    }
  }
  return plan;
}

Result<std::string> final_image(const Plan& plan, const std::vector<Outcome>& outcomes) {
  if (plan.emit != Emit::fatbin && outcomes.size() == 1) return outcomes.front().reply.image;
  std::vector<FatbinImage> images;
  for (const Outcome& outcome : outcomes) {
    const auto arch = Arch::parse(outcome.reply.arch);
    if (!arch) return arch.error();
    images.push_back({*arch, outcome.reply.image});
  }
  return make_fatbin(images);
}

Result<> write_outputs(const Arguments& arguments, const Plan& plan, std::vector<Outcome>& outcomes) {
  Strings inputs;
  for (Outcome& outcome : outcomes) {
    if (auto restored = plan.original_symbols ? restore_symbols(outcome) : Result<>(); !restored)
      return restored;
    for (std::string& path : dependencies(outcome.prepared.unit)) {
      if (outcomes.size() == 1 || std::ranges::count(inputs, path) == 0) inputs.push_back(std::move(path));
    }
  }
  auto image = final_image(plan, outcomes);
  if (!image) return image.error();
  const std::string stem = plan.output.substr(0, plan.output.size() - extension(plan.output).size());
  const auto symbols = [&] { return map_symbols(plan.jobs.front(), outcomes.front()); };
  if (plan.emit == Emit::header) {
    const std::string name = file_name(plan.output == "-" ? plan.jobs.front().main.name : plan.output);
    *image = embedding_header(name.substr(0, name.find('.')), *image, symbols());
  }

  // The image comes last: if another file cannot be written, a build sees that it is out of date.
  std::vector<NamedText> files;
  if (const auto path = arguments.last(Option::symbol_map)) files.push_back({*path, symbol_map(symbols())});
  if (arguments.has(Option::write_dependencies) || arguments.has(Option::dependency_file)) {
    auto rule = dependency_rule(arguments.last(Option::dependency_target).value_or(plan.output), inputs);
    if (!rule) return rule.error();
    files.push_back({arguments.last(Option::dependency_file).value_or(stem + ".d"), std::move(*rule)});
  }
  files.push_back({plan.output, std::move(*image)});
  for (const NamedText& file : files) {
    if (file.name == "-") continue;
    if (!is_folder(parent_path(file.name).empty() ? "." : parent_path(file.name)))
      return write_file(file.name, file.text);
    const std::string target = is_file(file.name) ? real_path(file.name) : "";
    const auto is_target = [&](const std::string& input) {
      return !target.empty() && real_path(input) == target;
    };
    if (std::ranges::any_of(inputs, is_target))
      return Error{concat("'", file.name, "' is one of the sources; choose another output")};
  }
  for (const NamedText& file : files) {
    if (auto written = write_file(file.name, file.text); !written) return written;
  }
  return {};
}

std::string describe(const Outcome& outcome) {
  const CompileRequest& request = outcome.request;
  return printable(concat("glyphcc: ", request.compiler, ' ', request.main.name, ' ',
                          join(request.options, " "), " -arch=", outcome.reply.arch,
                          outcome.from_cache ? " (from the cache)" : "")) +
         '\n';
}

int compile(const Arguments& arguments, Reporter& reporter) {
  const auto plan = make_plan(arguments);
  const auto most_lanes = lanes(arguments);
  if (!plan || !most_lanes) return reporter.report(plan ? most_lanes.error() : plan.error());
  if (plan->output == "-" && reporter.writes_standard_output())
    return fail({"the image and the diagnostics cannot both go to standard output; give -o a file"});

  std::vector<Outcome> outcomes(plan->jobs.size());
  parallel_for(outcomes.size(), *most_lanes, [&](size_t index, unsigned /*lane*/) {
    Executor executor(Executor::Mode::isolated);
    outcomes[index] = run_job(plan->jobs[index], executor);
    executor.abandon();
  });
  std::vector<Diagnostic> diagnostics;
  for (const Outcome& outcome : outcomes) {
    if (plan->jobs.front().flags.verbose && !outcome.request.compiler.empty()) print_error(describe(outcome));
    extend(diagnostics, outcome.diagnostics);
  }
  if (outcomes.size() > 1) drop_repeats(diagnostics);
  reporter.report(diagnostics);

  const Outcome& worst = *std::ranges::max_element(outcomes, {}, &Outcome::status);
  if (const auto folder = arguments.last(Option::keep)) {
    if (const auto kept = keep_files(*folder, worst); !kept) return reporter.report(kept.error());
  }
  if (!worst.problem.empty()) return reporter.report({worst.problem, worst.status});
  if (worst.status != Status::ok) return static_cast<int>(worst.status);
  const auto written = write_outputs(arguments, *plan, outcomes);
  return written ? 0 : reporter.report(written.error());
}

int run_compile(const Arguments& arguments) {
  auto reporter = Reporter::create(arguments);
  return reporter ? reporter->finish(compile(arguments, *reporter)) : fail(reporter.error());
}

}  // namespace

constexpr CommandInfo compile_command{
    "compile",
    "FILE [-o OUT] [OPTION...]",
    "Compile a kernel with NVRTC or OpenCL",
    R"(Without -o, the output is named after FILE, in the working folder.

example:
  glyphcc compile sph.cu -o sph.ptx
  glyphcc compile sph.cu -arch=sm_90 --name 'θstep<float>' --symbol-map sph.json -o sph.cubin
)",
    group::flags | group::reporting | group::parallel | group::output | group::compile_only,
    run_compile};

}  // namespace glyphcc::cli
