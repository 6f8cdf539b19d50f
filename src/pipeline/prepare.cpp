// The steps before the compiler: from a job's bytes to the text that the compiler is given.
#include "pipeline/prepare.h"

#include "base/policy.h"
#include "compilers/macro_probe.h"
#include "pipeline/cached_compile.h"
#include "pipeline/steps.h"

namespace glyphcc {

Result<Prepared> preprocessed(const Job& job, const Compiler& compiler, Prepared loaded, Executor& executor) {
  const Environment assumed = loaded.request.environment;
  Environment& environment = loaded.request.environment;
  std::set<std::string> names;
  add_possible_macros(loaded.unit, names);
  for (;;) {
    const auto probe = compiler.macro_probe(job, names);
    if (probe) {
      const auto answer = compile_or_recall(job, compiler, {}, *probe, executor, Store::Counting::off);
      // A bad request is for the compile itself to report.
      if (!answer && answer.error().status == Status::compiler_failure) return answer.error();
      const auto macros = read_macro_probe(answer ? answer->reply.log : "", names, job.flags);
      environment.prelude = assumed.prelude + macros.value_or("");
      // Where nothing is known of the compiler it may take any branch, and no finding must be lost.
      environment.flags_unknown = !macros && !assumed.cxx_reader;
    }
    auto unit = preprocess(loaded.request, executor);
    if (!unit) return unit.error();
    loaded.unit = std::move(*unit);
    // A computed include may bring more names.
    if (!probe || !add_possible_macros(loaded.unit, names)) return loaded;
  }
}

Result<Prepared> prepare(const Job& job, const Compiler& compiler, Executor& executor) {
  auto loaded = load(job, compiler);
  return loaded ? complete(job, compiler, std::move(*loaded), executor) : loaded;
}

Result<Prepared> load(const Job& job, const Compiler& compiler) {
  UnitRequest request = compiler.unit_request(job);
  auto unit = load_unit(request);
  if (!unit) return unit.error();
  return Prepared{std::move(request), std::move(*unit)};
}

Result<Prepared> complete(const Job& job, const Compiler& compiler, Prepared loaded, Executor& executor) {
  // A compiler with a host side runs a real preprocessor on the user's own spelling.
  if (compiler.facts.traits.has_host_side ? has_computed_include(loaded.unit.files)
                                          : needs_preprocessor(loaded.unit, loaded.request.environment)) {
    auto studied = preprocessed(job, compiler, std::move(loaded), executor);
    if (!studied) return studied;
    loaded = std::move(*studied);
  }
  Prepared prepared = compiler.finish(std::move(loaded));
  apply_warning_flags(job.flags.warnings, prepared.findings.certain);
  return prepared;
}

Result<Prepared> prepare_for_checks(const Job& job, Executor& executor) {
  const auto compiler = no_back_end.find(job, executor);
  return compiler ? prepare(job, **compiler, executor) : compiler.error();
}

}  // namespace glyphcc
