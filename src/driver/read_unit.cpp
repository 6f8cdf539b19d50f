#include "driver/read_unit.h"

#include <algorithm>

#include "backends/macro_probe.h"
#include "backends/nvrtc/nvrtc.h"
#include "backends/opencl/environment.h"
#include "diagnostics/policy.h"
#include "driver/cached_compile.h"
#include "locate/locator.h"

namespace glyphcc {
namespace {

CompileRequest probe_request(const Job& job, const Prepared& prepared, const std::set<std::string>& names) {
  const bool opencl = prepared.backend == Backend::opencl;
  CompileRequest probe{.backend = prepared.backend,
                       .compiler = opencl ? prepared.device : prepared.toolkit.library,
                       .main = {"probe", macro_probe(names, opencl || prepared.toolkit.at_least(11, 3))},
                       .options = opencl ? opencl_options(job.flags) : nvrtc_options({}, job.flags, {}, {}),
                       .format = opencl ? Format::opencl : job.format};
  if (opencl) return probe;
  // These could silence the answers, or write files.
  std::erase_if(probe.options, [](const std::string& option) {
    return contains(option, "-diag-") || contains(option, "pch") || contains(option, "-time");
  });
  for (const Macro& macro : job.flags.macros) {
    if (is_clean(macro.text)) probe.options.push_back(concat(macro.defined ? "-D" : "-U", macro.text));
  }
  probe.arch = job.arch;
  probe.relocatable = job.flags.relocatable;
  probe.no_cache = true;
  return probe;
}

Result<Unit> preprocess_as_compiler(const Job& job, Prepared& prepared, Executor& executor, Unit unit) {
  Environment& environment = prepared.request.environment;
  const std::string assumed = environment.prelude;
  std::set<std::string> names;
  add_possible_macros(unit, names);
  do {  // A computed include may bring more names.
    const CompileReply reply = ask_or_recall(job, prepared, probe_request(job, prepared, names), executor);
    // A bad request is for the compile itself to report.
    if (reply.status == Status::compiler_failure) return Error{reply.problem, reply.status};
    const auto answers = read_macro_probe(reply.log, names, job.flags);
    environment.prelude = assumed + answers.value_or("");
    environment.may_expand = answers.has_value();
    // A device that does not tell may take any branch, and no finding must be lost.
    environment.flags_unknown = !answers && prepared.backend == Backend::opencl;
    auto preprocessed = executor.preprocess(prepared.request);
    if (!preprocessed) return preprocessed;
    unit = std::move(*preprocessed);
  } while (add_possible_macros(unit, names));
  return unit;
}

void warn_of_ucn_style(Unit& unit) {
  for (File& file : unit.files) {
    const auto name =
        std::ranges::find_if(file.lexed.names, [](const Name& one) { return !is_ascii(one.spelling); });
    if (name == file.lexed.names.end()) continue;
    file.lexed.findings.push_back({Check::ucn_unsafe, name->first,
                                   "NVRTC refuses or crashes on many names written as universal character "
                                   "names; leave out --style=ucn"});
    return;
  }
}

}  // namespace

Result<> read_unit(const Job& job, Prepared& prepared, Executor& executor) {
  auto unit = load_unit(prepared.request);
  if (unit && needs_preprocessor(*unit, prepared.request.environment)) {
    unit = prepared.backend == Backend::none
               ? executor.preprocess(prepared.request)
               : preprocess_as_compiler(job, prepared, executor, std::move(*unit));
  }
  if (!unit) return unit.error();
  prepared.unit = std::move(*unit);
  if (prepared.backend == Backend::nvrtc && job.flags.style == Style::ucn) warn_of_ucn_style(prepared.unit);
  prepared.diagnostics = Locator(prepared.unit).findings();
  apply_warning_flags(job.flags.warnings, prepared.diagnostics);
  return {};
}

}  // namespace glyphcc
