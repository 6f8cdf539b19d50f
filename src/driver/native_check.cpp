#include "driver/native_check.h"

#include <algorithm>

#include "backends/nvcc/nvcc.h"
#include "backends/nvcc/survey.h"
#include "backends/nvrtc/nvrtc.h"
#include "diagnostics/policy.h"
#include "driver/native_log.h"
#include "support/paths.h"

namespace glyphcc {
namespace {

Outcome failure(const Error& error) { return {error.status, error.message}; }

/// GCC's "k.cpp: In function 'int main()':", which says less than the error's own place.
bool is_context(const LogEntry& entry) {
  return !entry.known && entry.text.ends_with(':') &&
         (contains(entry.text, ": In ") || entry.text.ends_with(": At global scope:"));
}

/// Whether NVRTC has missed a header that the host may have: `<vector>`, `<sys/time.h>`, `<omp.h>`.
bool misses_host_header(const LogEntry& entry, const Unit& unit) {
  if (!contains(entry.text, "open source file")) return false;
  const auto is_of_project = [&](const Include& include) {
    return !include.angled && !include.name.empty() && contains(entry.text, concat('"', include.name, '"')) &&
           !is_file(join_path("/usr/include", include.name));
  };
  return std::ranges::none_of(
      unit.files, [&](const File& file) { return std::ranges::any_of(file.lexed.includes, is_of_project); });
}

}  // namespace

Outcome check_natively(const Job& job, Executor& executor) {
  if (!job.check_only) {
    return failure({"the nvcc back end only checks; to compile with nvcc, run 'glyphcc wrap nvcc ...'"});
  }
  if (!job.headers.empty()) return failure({"nvcc cannot read headers from memory; use the NVRTC back end"});
  const auto scratch = ScratchFolder::create();
  if (!scratch) return failure(scratch.error());
  const auto check = plan_check(job.main, job.buffers, job.flags, job.arch, scratch->path());
  if (!check) return failure(check.error());

  Outcome outcome{.prepared = {Backend::nvcc}};
  Prepared& prepared = outcome.prepared;
  prepared.request = survey_request(job.main, job.flags, check->session);
  // Only for explaining errors: the macros of nvcc's device pass are much like NVRTC's.
  prepared.request.environment.prelude =
      replace_all(nvrtc_environment({}, job.flags, job.arch).prelude, "__CUDACC_RTC__", "__NVCC__");
  auto unit =
      survey(prepared.request, [&](const UnitRequest& request) { return executor.preprocess(request); });
  if (!unit) return failure(unit.error());
  prepared.unit = std::move(*unit);
  SurveyFindings findings = take_findings(prepared.unit);
  apply_warning_flags(job.flags.warnings, findings.certain);
  outcome.diagnostics = prepared.diagnostics = std::move(findings.certain);
  if (has_errors(outcome.diagnostics)) {
    outcome.status = Status::source_error;
    return outcome;
  }
  if (job.progress) job.progress(outcome.diagnostics);

  outcome.reply = run_check(*check, executor.cancelled);
  NativeLog log =
      read_native_log(outcome.reply.log, prepared.unit, findings.doubtful, compiled_texts(scratch->path()));
  std::erase_if(log.entries, is_context);
  extend(prepared.diagnostics, log.findings);
  outcome.diagnostics = diagnose(job, prepared, log.entries, executor);
  settle_status(outcome);
  return outcome;
}

bool calls_for_nvcc(const Job& job, const Outcome& from_nvrtc) {
  if (!job.check_only || job.flags.backend != Backend::automatic || !job.headers.empty() ||
      from_nvrtc.prepared.backend != Backend::nvrtc || from_nvrtc.reply.status != Status::source_error) {
    return false;
  }
  const auto shows_host_code = [&](const LogEntry& entry) {
    return entry.severity == Severity::error &&
           (contains(entry.text, "in JIT mode") || misses_host_header(entry, from_nvrtc.prepared.unit));
  };
  return std::ranges::any_of(parse_log(from_nvrtc.reply.log), shows_host_code) && find_nvcc(job.flags.nvrtc);
}

}  // namespace glyphcc
