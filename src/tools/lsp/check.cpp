// Checks an open document, a header through a file that includes it if there is one. It also applies a
// document's certain fixes.
#include "tools/lsp/check.h"

#include <algorithm>
#include <set>

#include "explain/error_kind.h"
#include "explain/figures.h"
#include "options/sources.h"
#include "os/paths.h"
#include "pipeline/fix.h"
#include "pipeline/targets.h"
#include "text/decode.h"
#include "tools/lsp/anchor.h"
#include "tools/lsp/python_documents.h"

namespace glyphcc::lsp {
namespace {

/// Host code needs its build's flags, and a header that no kernel includes may be a fragment.
bool can_be_compiled(const Document& document, const Flags& flags, Project& project) {
  const SourceKind kind = source_kind(document.path);
  return kind == SourceKind::kernel || is_listed(extension(document.path), ".cuh .clh") ||
         document.language.starts_with("cuda") || document.language == "opencl" ||
         (kind == SourceKind::host && flags.has_compiler() && project.has_entry(document.path));
}

bool is_excluded(const Workspace& workspace, const Document& document) {
  const auto excluded = workspace.project->is_excluded(document.path);
  return excluded && *excluded;
}

void keep_first_target(Flags& flags) {
  if (flags.targets.size() < 2) return;
  flags.targets.resize(1);
  if (flags.entry)
    std::erase_if(flags.entry->arguments.all, [](const Argument& one) {
      return is_one_of(one.id, {Option::arch, Option::code, Option::gencode});
    });
}

/// Nothing if no code was generated.
std::optional<std::vector<MappedSymbol>> symbols_with_resources(const Job& job,
                                                                const std::vector<Outcome>& outcomes) {
  const Reply& reply = outcomes.back().reply;
  const NameTable& names = outcomes.back().prepared.unit.names;
  std::vector<MappedSymbol> symbols = map_symbols(reply, job.flags.name_expressions, names);
  if (reply.image.empty() && symbols.empty()) {  // A check through nvcc keeps no image.
    std::set<std::string> kernels;
    for (const KernelFigures& one : read_figures(reply.log)) kernels.insert(one.symbol);
    for (const std::string& one : kernels) symbols.push_back({.name = users_name(one, names), .symbol = one});
    if (symbols.empty()) return std::nullopt;
  }
  for (const Outcome& outcome : outcomes) add_resources(symbols, outcome.reply.log);
  return symbols;
}

/// Nothing if `includer` is given, and does not include the document.
std::optional<Verdict> check_through(const std::string& includer, const Task& task, Executor& executor,
                                     const std::function<void(std::vector<Diagnostic>)>& progress) {
  const Document& document = *task.document;
  Verdict verdict{.includer = includer};
  auto planned = make_job(task.workspace, includer.empty() ? document.path : includer);
  if (!planned) return std::nullopt;
  Job& job = planned->job;
  verdict.obstacle = planned->settings_error;
  if (task.pass == Pass::unicode ||
      (includer.empty() && !can_be_compiled(document, job.flags, *task.workspace.project)))
    job.flags.backend = Backend::none;
  if (task.pass == Pass::syntax && task.syntax_only) job.flags.passed.all.push_back(*task.syntax_only);
  if (task.is_for_one_target) keep_first_target(job.flags);
  job.editing = editing_of(task.workspace, document);
  job.overtaken = task.overtaken;
  job.keeps_figures = task.pass == Pass::full;
  Anchor anchor(document, includer);
  job.progress = [&](const std::vector<Diagnostic>& so_far) { progress(anchor(so_far)); };

  // A buffer that only the compiler's own search leads to is not known before the first run.
  std::vector<Outcome> outcomes;
  do {
    outcomes = check_targets(job, executor, task.pass == Pass::full ? Until::failure : Until::first);
  } while (task.workspace.open->count() > 1 &&
           add_buffers(task.workspace,
                       paths_read(outcomes.back().prepared, job.flags, outcomes.back().reply.more_headers),
                       job));
  if (outcomes.back().status() == Status::bad_request && job.flags.backend != Backend::none) {
    verdict.obstacle = outcomes.back().failure;
    job.flags.backend = Backend::none;
    outcomes = check_targets(job, executor, Until::first);
  }
  const Outcome& outcome = outcomes.back();
  const Prepared& prepared = outcome.prepared;
  if (!includer.empty() && !prepared.unit.files.empty() && !has_file(prepared.unit, document.path))
    return std::nullopt;

  verdict.diagnostics = anchor(diagnostics_of(outcomes));
  if (outcome.failure) verdict.diagnostics.push_back({.message = outcome.failure->message});
  const auto blocker = std::ranges::find(prepared.findings.certain, Severity::error, &Diagnostic::severity);
  if (blocker != prepared.findings.certain.end() && !has_errors(verdict.diagnostics) &&
      job.flags.backend != Backend::none) {
    verdict.diagnostics.push_back(
        {.severity = Severity::remark,
         .message = concat("not compiled until the error in ", file_name(blocker->place.file), " is mended"),
         .notes = {{blocker->place, blocker->message}}});
  }
  verdict.paths = paths_read(prepared, job.flags, outcome.reply.more_headers);
  if (!includer.empty()) verdict.paths.push_back(real_path(includer));
  if (task.pass == Pass::full) verdict.symbols = symbols_with_resources(job, outcomes);
  if (outcome.request && !outcome.failure &&
      std::ranges::none_of(outcome.diagnostics, is_of_missing_header, &Diagnostic::message))
    verdict.judge = outcome.compiler->facts.backend;
  verdict.reads_libraries = prepared.unit.uses_external;
  if (outcome.compiler) verdict.syntax_only = outcome.compiler->facts.syntax_only;
  return verdict;
}

}  // namespace

Verdict check(const Task& task, Executor& executor,
              const std::function<void(std::vector<Diagnostic>)>& progress) {
  const std::string& path = task.document->path;
  if (is_excluded(task.workspace, *task.document)) return {};
  if (is_python(*task.document)) return task.workspace.python->check(task, executor, progress);
  if (task.includer) {
    if (auto verdict = check_through(*task.includer, task, executor, progress)) return std::move(*verdict);
  }
  if (source_kind(path) == SourceKind::header && task.pass != Pass::unicode) {
    const std::string includer = find_includer(task.workspace, path, executor);
    if (auto verdict = check_through(includer, task, executor, progress)) return std::move(*verdict);
  }
  return check_through({}, task, executor, progress).value_or(Verdict());
}

void warm_up(const Workspace& workspace, Executor& executor) {
  const std::string name = join_path(workspace.roots.empty() ? "." : workspace.roots.front(), "warm_up.cu");
  auto flags = workspace.project->settings_for(name);
  if (!flags) return;
  // A real kernel, so that the code generator and the math library are read in too.
  run_job({.main = {name, "__global__ void k(float* x) { x[threadIdx.x] += sinf(*x); }"},
           .flags = {.backend = flags->backend == Backend::none ? Backend::none : Backend::nvrtc,
                     .nvrtc = flags->nvrtc,
                     .no_cache = true}},
          executor);
}

std::string fixed_text(const Workspace& workspace, const Document& document) {
  if (is_excluded(workspace, document)) return document.text.bytes();
  if (is_python(document)) return workspace.python->fixed_text(workspace, document);
  auto planned = make_job(workspace, document.path);
  if (!planned) return document.text.bytes();
  Job& job = planned->job;
  job.flags.limits.seconds = 2;  // The editor may be waiting to save.
  Executor executor(Executor::Mode::isolated);
  for (int round = 0; round < most_rounds_of_fixes; ++round) {
    const auto prepared = prepare_for_checks(job, executor);
    const auto fixes =
        prepared ? certain_fixes(prepared->unit, main_file, job.flags) : std::vector<Replacement>();
    if (fixes.empty()) break;
    auto edited = edit_encoded(job.main.bytes, job.main.charset, fixes);
    if (!edited) break;
    job.main.bytes = std::move(*edited);
  }
  return std::move(job.main.bytes);
}

}  // namespace glyphcc::lsp
