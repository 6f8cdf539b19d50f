// Checks or sanitizes a file with the flags in its comments, and compares the result with its expectations.
// Under `--update` it rewrites those until they hold.
#include "tools/verify/verify.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "os/paths.h"
#include "os/platform.h"
#include "os/write_guard.h"
#include "pipeline/file_macro.h"
#include "pipeline/prepare.h"
#include "pipeline/sanitize.h"
#include "pipeline/targets.h"
#include "text/decode.h"
#include "text/lines.h"
#include "tools/verify/update.h"

namespace glyphcc {
namespace {

using Kind = Expectation::Kind;
using Verdict = Verification::Verdict;

/// One reading of a file's bytes, and all that comes of them.
struct Trial {
  Job job;
  std::string text;
  Expectations written;
  CompilerVersion compiler;
  Diagnosis actual;
  std::string ptx;
  std::vector<File> files;  ///< Those of each target in turn.
  Strings inputs;
  std::string compiler_name, commands;
  std::vector<Expectation> active;
  Comparison comparison;
  std::vector<Diagnostic> malformed;
  std::string unmet;  ///< The requirement that this compiler does not meet.
};

/// The flags may name the charset in which the rest is to be read.
Result<> read_comments(Trial& trial) {
  Job& job = trial.job;
  const Flags outer = job.flags;
  for (int pass = 0; pass < 2; ++pass) {
    const std::string charset = job.flags.charset_of(job.main.name);
    auto text = decode(job.main.bytes, charset);
    if (!text) return text.error();
    trial.text = std::move(*text);
    trial.written = parse_expectations(trial.text, job.main.name);
    trial.malformed = trial.written.faults;
    job.flags = outer;
    for (const auto& [words, place] : trial.written.flags) {
      auto flags = overlaid(job.flags, words, parent_path(job.main.name));
      if (flags) job.flags = std::move(*flags);
      if (!flags) trial.malformed.push_back({.message = flags.error().message, .place = place});
    }
    if (job.flags.charset_of(job.main.name) == charset) break;
  }
  return {};
}

bool has_conditional_expectations(const File& file) {
  return contains(file.text, "expected-") && (contains(file.text, "endif") || file.reach != Reach::always);
}

Result<> run_sanitize(Trial& trial, Executor& executor) {
  auto sanitized = sanitize_file(trial.job.main, trial.job.flags, executor);
  if (!sanitized) return sanitized.error();
  trial.actual.diagnostics = std::move(sanitized->diagnostics);
  trial.inputs = std::move(sanitized->files);
  // No copy is written here, so this remark is only for a file that asks for remarks.
  if (std::ranges::count(trial.written.all, Severity::remark, &Expectation::severity) == 0) return {};
  if (auto remark = file_macro_remark(trial.job.main.name, trial.job.main.bytes, trial.job.flags))
    trial.actual.diagnostics.push_back(std::move(*remark));
  return {};
}

Result<> run_check(Trial& trial, Executor& executor) {
  const std::vector<Outcome> outcomes = check_targets(trial.job, executor, Until::last);
  if (const CompilerPtr& compiler = outcomes.back().compiler) trial.compiler = compiler->version();
  for (const Outcome& outcome : outcomes) {
    extend(trial.inputs, inputs_of(outcome));
    extend(trial.actual.added_notes, outcome.added_notes);
    if (outcome.request) trial.compiler_name = outcome.compiler->facts.name;
    if (trial.job.flags.verbose) trial.commands += describe(outcome);
    if (outcome.failure) return *outcome.failure;
    if (outcome.lacks_nvcc) trial.unmet = "Linux";
    const bool is_ptx =
        outcome.reply.target.has_code(Arch::Kind::compute) || trial.compiler.backend == Backend::nvcc;
    // Two targets of one virtual architecture give the same PTX.
    if (is_ptx && !contains(trial.ptx, outcome.reply.image)) trial.ptx += outcome.reply.image;
  }
  trial.actual.diagnostics = diagnostics_of(outcomes);
  const auto jobs = jobs_for_targets(trial.job);
  if (!jobs) return jobs.error();
  for (size_t index = 0; const Outcome& outcome : outcomes) {
    const Job& job = (*jobs)[index++];
    const Unit& unit = outcome.prepared.unit;
    const bool needs_branches =
        !unit.preprocessed && std::ranges::any_of(unit.files, has_conditional_expectations);
    auto prepared =
        needs_branches ? preprocessed(job, *outcome.compiler, outcome.prepared, executor) : outcome.prepared;
    if (!prepared) return prepared.error();
    std::ranges::move(prepared->unit.files, std::back_inserter(trial.files));
  }
  return {};
}

/// As in Clang, a comment counts if the preprocessor reaches it, in a header too. One target is enough.
void choose_active(Trial& trial) {
  const auto take = [&](const Expectations& written, const std::string& name) {
    for (const Expectation& one : written.all) {
      const auto reaches = [&](const File& file) {
        return file.name == name && file.is_live(one.range.begin);
      };
      if (one.condition.holds(trial.compiler) &&
          (trial.files.empty() || std::ranges::any_of(trial.files, reaches)))
        trial.active.push_back(one);
    }
  };
  take(trial.written, trial.job.main.name);
  std::set<std::string> headers;
  for (const File& file : trial.files) {
    if (file.role != File::Role::header || !contains(file.text, "expected-") ||
        !headers.insert(file.name).second)
      continue;
    const Expectations written = parse_expectations(file.text, file.name);
    extend(trial.malformed, written.faults);
    take(written, file.name);
  }
}

Result<> judge(Trial& trial, Executor& executor) {
  if (auto read = read_comments(trial); !read || !trial.malformed.empty()) return read;
  const Flags& flags = trial.job.flags;
  if (is_windows && !trial.written.sanitize && flags.backend != Backend::none &&
      (flags.backend == Backend::nvcc || flags.is_opencl(trial.job.main.name))) {
    trial.unmet = "Linux";
    return {};
  }
  auto ran = trial.written.sanitize ? run_sanitize(trial, executor) : run_check(trial, executor);
  if (!ran && trial.compiler.backend == Backend::none) return ran;
  // Only the run tells which compiler `auto` stands for. One that is not asked for may fail as it likes.
  for (const Condition& requirement : trial.written.requirements) {
    if (!requirement.holds(trial.compiler)) trial.unmet = requirement.text;
  }
  if (!trial.unmet.empty()) return {};
  if (!ran) return ran;
  for (const Diagnostic& one : trial.actual.diagnostics) {  // A refusal ends with how to accept its risk.
    const CheckInfo* check = find_check(one.name);
    if (check && check->is_refusal && one.severity == Severity::error)
      trial.actual.added_notes.push_back(one.notes.back());
  }
  choose_active(trial);
  trial.comparison = compare(trial.active, trial.actual, trial.ptx);
  return {};
}

/// Expectations that say nothing, or contradict one another.
std::optional<Diagnostic> find_inconsistency(const Trial& trial) {
  if (trial.active.empty()) {
    return Diagnostic{
        .message = concat("this file expects nothing", trial.written.all.empty() ? "" : " of this compiler",
                          "; add '// expected-no-diagnostics', or run 'glyphcc verify --update'"),
        .place = SourceLines(trial.text).place(trial.job.main.name, {})};
  }
  const auto none = std::ranges::find(trial.active, Kind::no_diagnostics, &Expectation::kind);
  const auto some = std::ranges::find(trial.active, Kind::diagnostic, &Expectation::kind);
  if (none == trial.active.end() || some == trial.active.end()) return std::nullopt;
  return Diagnostic{.message = "this contradicts another expectation; remove one of them",
                    .place = none->place,
                    .notes = {{some->place, "the other is here"}}};
}

bool needs_update(const Trial& trial) {
  const auto is_updatable = [](const Comparison::Miss& miss) { return miss.expectation.kind != Kind::ptx; };
  return trial.malformed.empty() && trial.unmet.empty() &&
         (find_inconsistency(trial) || !trial.comparison.unexpected.empty() ||
          std::ranges::any_of(trial.comparison.missed, is_updatable));
}

/// New comments move lines, which messages may name. So this takes rounds. If they do not settle,
/// `trial` and the file stay as they are.
Result<bool> update(Trial& trial, const Job& job, Executor& executor) {
  constexpr int most_rounds = 4;
  Trial next = trial;
  for (int round = 0; round < most_rounds && needs_update(next); ++round) {
    auto bytes = edit_encoded(
        next.job.main.bytes, next.job.flags.charset_of(job.main.name),
        update_expectations(next.text, job.main.name, next.written.all, next.active, next.comparison));
    if (!bytes) return bytes.error();
    next = {job};
    next.job.main.bytes = std::move(*bytes);
    if (const auto judged = judge(next, executor); !judged) return judged.error();
  }
  if (needs_update(next) || !next.malformed.empty()) return false;
  if (code_of(next.text) != code_of(trial.text))
    return Error{"new comments would change the code here; edit the expectations by hand"};
  if (const auto saved = rewrite_file(job.main.name, job.main.bytes, next.job.main.bytes); !saved)
    return saved.error();
  trial = std::move(next);
  return true;
}

Result<> verify(Verification& result, Flags flags, Executor& executor, const VerifyOptions& options) {
  auto bytes = read_file(result.path, flags.limits.file_size);
  if (!bytes) return bytes.error();
  // A test must not depend on the machine's code page.
  flags.warnings.erase(flags.warnings.begin(), flags.warnings.begin() + std::ssize(default_warnings()));
  const Job job{.main = {result.path == "-" ? "<stdin>" : result.path, std::move(*bytes)},
                .flags = std::move(flags),
                .check_only = true,
                .seeks_warnings = true,
                .keeps_ptx = true,
                .cache_dir = options.cache_dir};
  Trial trial{job};
  auto judged = judge(trial, executor);
  result.compiler = trial.compiler;
  result.compiler_name = trial.compiler_name;
  result.commands = trial.commands;
  result.inputs = trial.inputs;
  extend(result.inputs, trial.job.flags.read_from);
  if (!judged) return judged;
  if (options.update && needs_update(trial)) {
    const auto updated = update(trial, job, executor);
    if (!updated) return updated.error();
    if (*updated) result.verdict = Verdict::updated;
  }
  result.actual = trial.actual.diagnostics;
  result.faults = trial.malformed;
  if (!trial.unmet.empty()) {
    result.verdict = Verdict::skipped;
    result.reason = concat("requires ", trial.unmet);
  } else if (result.faults.empty()) {
    if (const auto inconsistency = find_inconsistency(trial)) result.faults.push_back(*inconsistency);
    extend(result.faults, describe(trial.comparison, trial.ptx));
  }
  if (result.faults.empty()) return {};
  result.verdict = Verdict::failed;
  result.status = Status::source_error;
  return {};
}

}  // namespace

Verification verify_file(const std::string& path, Flags flags, Executor& executor,
                         const VerifyOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Verification result{path};
  if (const auto done = verify(result, std::move(flags), executor, options); !done) {
    result.verdict = Verdict::broken;
    result.status = done.error().status;
    result.reason = done.error().message;
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace glyphcc
