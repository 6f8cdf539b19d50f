// A cell is read in front of its notebook's other cells, so that its own places need no change.
#include "tools/lsp/python_documents.h"

#include "base/hash.h"
#include "base/policy.h"
#include "explain/error_kind.h"
#include "options/sources.h"
#include "os/paths.h"
#include "pipeline/fix.h"
#include "python/placing.h"
#include "text/decode.h"
#include "tools/lsp/anchor.h"
#include "tools/lsp/forecast.h"

namespace glyphcc::lsp {
namespace {

/// Most cells can show nothing, and need not be read again whenever another is edited.
bool may_concern_kernels(std::string_view cell) {
  return python::may_have_kernels(cell) || contains(cell, "ernel") || contains(cell, "__global__") ||
         contains(cell, "__device__") || contains(cell, "get_function");
}

PlannedJob plan(const Workspace& workspace, const Document& document) {
  const std::string notebook = notebook_of(document);
  auto flags = workspace.project->settings_for(notebook.empty() ? document.path : notebook);
  PlannedJob planned{{.main = {document.path},
                      .flags = flags ? std::move(*flags) : Flags{.backend = Backend::none},
                      .check_only = true,
                      .seeks_warnings = true}};
  if (!flags) planned.settings_error = flags.error();
  fit_for_editing(planned.job.flags);
  return planned;
}

bool is_written_before(const python::Kernel& kernel, size_t end) {
  const auto is_before = [&](uint32_t offset) { return offset <= end; };
  return is_before(kernel.call_begin) || std::ranges::any_of(kernel.files.front().offsets, is_before) ||
         std::ranges::any_of(kernel.names, is_before, &python::WantedName::begin);
}

}  // namespace

bool is_python(const Document& document) {
  return document.language == "python" || glyphcc::is_python(document.path) || !notebook_of(document).empty();
}

std::string notebook_of(const Document& document) {
  return document.uri.starts_with(cell_scheme) ? document.path.substr(0, document.path.rfind('#')) : "";
}

Result<python::Reading> PythonDocuments::read(const Workspace& workspace, const Document& document,
                                              const std::string& text) {
  const std::string notebook = notebook_of(document);
  Strings parts = {text};
  for (const std::string& path : notebook.empty() ? Strings() : workspace.open->paths()) {
    const DocumentPtr cell =
        path.starts_with(notebook + '#') ? workspace.open->find(real_path(path)) : nullptr;
    if (cell && cell->uri != document.uri) parts.push_back(cell->text.bytes());
  }
  if (!python::may_have_kernels(join(parts, "\n"))) return python::Reading();
  const auto form = !notebook.empty() ? python::Form::edited_cells
                    : document.path.ends_with(".ipynb") && text.starts_with('{')
                        ? python::Form::notebook
                        : python::Form::edited_script;
  constexpr double patience = 20;
  return reader_.read(form, document.path, parts, Deadline::after(patience));
}

std::optional<python::Compiled> PythonDocuments::recall(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = remembered_.find(key);
  return found != remembered_.end() && found->second.reads.holds() ? std::optional(found->second.compiled)
                                                                   : std::nullopt;
}

Verdict PythonDocuments::check(const Task& task, Executor& executor,
                               const std::function<void(std::vector<Diagnostic>)>& progress) {
  const Document& document = *task.document;
  const std::string notebook = notebook_of(document);
  if (!notebook.empty() && !may_concern_kernels(document.text.bytes())) return {};
  const auto reading = read(task.workspace, document, document.text.bytes());
  if (!reading) return {.obstacle = reading.error()};
  auto [job, settings_error] = plan(task.workspace, document);
  Verdict verdict{.obstacle = std::move(settings_error), .paths = job.flags.read_from};
  if (!notebook.empty()) verdict.paths.push_back(notebook);
  if (task.pass == Pass::unicode) job.flags.backend = Backend::none;
  if (task.pass == Pass::syntax && task.syntax_only) job.flags.passed.all.push_back(*task.syntax_only);
  if (task.pass == Pass::full) verdict.symbols.emplace();
  job.overtaken = task.overtaken;
  Strings headers = task.workspace.open->paths();
  std::erase_if(headers, [](const std::string& path) { return source_kind(path) == SourceKind::none; });
  std::ranges::transform(headers, headers.begin(), real_path);
  add_buffers(task.workspace, headers, job);

  const auto shown = [&](std::vector<Diagnostic> all) {
    all = Anchor(document, {})(std::move(all));
    std::erase_if(
        all, [&](const Diagnostic& one) { return one.place.physical_line > document.text.line_count(); });
    for (Diagnostic& one : all) {
      for (Note& note : one.notes) {
        if (note.place.file == document.path && note.place.line > document.text.line_count()) note.place = {};
      }
    }
    sort_by_line(all);
    return all;
  };
  bool has_syntax_pass = true;
  const auto take = [&](const python::Compiled& compiled, const python::Kernel& kernel) {
    extend(verdict.diagnostics, python::placed(compiled, kernel, *reading, document.path));
    for (const std::string& path : compiled.paths) verdict.paths.push_back(real_path(path));
    if (compiled.lacks_headers) verdict.obstacle = Error{compiled.obstacle};
    if (compiled.failure) verdict.obstacle = compiled.failure;
    if (compiled.compiler.empty()) return;
    has_syntax_pass &= compiled.syntax_only.has_value();
    verdict.syntax_only = has_syntax_pass ? compiled.syntax_only : std::nullopt;
  };

  const std::string setting = wire::encode(job.flags) + wire::encode(job.buffers) + document.path;
  std::vector<std::pair<const python::Kernel*, std::string>> changed;
  for (const python::Kernel& kernel : reading->kernels) {
    if (!is_written_before(kernel, document.text.bytes().size())) continue;
    Strings parts = {setting,
                     kernel.compiler,
                     kernel.obstacle,
                     wire::encode(kernel.flags),
                     kernel.names.empty() ? "" : "names",
                     kernel.reservation,
                     wire::encode(kernel.absences),
                     wire::encode(kernel.has_stand_ins)};
    for (const python::WrittenText& file : kernel.files) extend(parts, Strings{file.name, file.text});
    std::string key = digest(wire::encode(parts));
    if (const auto compiled = recall(key)) {
      take(*compiled, kernel);
    } else {
      changed.emplace_back(&kernel, std::move(key));
    }
  }
  for (const auto& [kernel, key] : changed) {
    job.progress = [&](const std::vector<Diagnostic>& so_far) {
      std::vector<Diagnostic> all = verdict.diagnostics;
      extend(all, python::placed({so_far}, *kernel, *reading, document.path));
      if (std::ranges::none_of(so_far, is_of_missing_header, &Diagnostic::message))
        progress(shown(std::move(all)));  // It may be excused.
    };
    const FileTime read_at = file_clock();
    Remembered made{python::compile_kernel(*kernel, job, executor)};
    take(made.compiled, *kernel);
    if (made.compiled.failure || (task.overtaken && *task.overtaken)) continue;  // It may be unexplained.
    for (const std::string& path : made.compiled.paths) made.reads.add(path, read_at);
    const std::scoped_lock lock(mutex_);
    constexpr size_t most_remembered = 1000;
    if (remembered_.size() > most_remembered) remembered_.clear();
    remembered_[key] = std::move(made);
  }
  verdict.diagnostics = shown(std::move(verdict.diagnostics));
  return verdict;
}

std::string PythonDocuments::fixed_text(const Workspace& workspace, const Document& document) {
  std::string text = document.text.bytes();
  Executor executor(Executor::Mode::isolated);
  for (int round = 0; round < most_rounds_of_fixes; ++round) {
    const auto reading = read(workspace, document, text);
    const auto own = decode(text, "UTF-8");
    if (!reading || !own || !reading->text.starts_with(*own)) break;
    std::vector<Replacement> repairs =
        python::certain_repairs(*reading, plan(workspace, document).job, executor);
    std::erase_if(repairs, [&](const Replacement& one) { return one.range.end.value() > own->size(); });
    auto edited = repairs.empty() ? Error{} : edit_encoded(text, "UTF-8", repairs);
    if (!edited) break;
    text = std::move(*edited);
  }
  return text;
}

}  // namespace glyphcc::lsp
