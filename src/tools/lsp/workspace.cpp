// Makes the job for a file with the open buffers that it reads, finds a kernel file that includes a header,
// and lists the paths that a check depends on.
#include "tools/lsp/workspace.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "options/sources.h"
#include "os/paths.h"
#include "unit/header_search.h"

namespace glyphcc::lsp {
namespace {

/// Nobody waits ten minutes for an editor, and a half-typed macro may run on for ever.
constexpr double default_seconds = 60;

}  // namespace

void fit_for_editing(Flags& flags) {
  if (!flags.limits.is_time_chosen) flags.limits.seconds = default_seconds;
  flags.no_cache = true;  // NVRTC's own cache would fill with half-typed code.
}

Result<PlannedJob> make_job(const Workspace& workspace, const std::string& path) {
  PlannedJob planned{{.check_only = true, .for_editor = true, .seeks_warnings = true}};
  Job& job = planned.job;
  if (auto flags = workspace.project->flags_for(path)) {
    job.flags = std::move(*flags);
  } else {
    planned.settings_error = flags.error();
    job.flags.backend = Backend::none;
  }
  fit_for_editing(job.flags);
  const DocumentPtr document = workspace.open->find(real_path(path), path);
  if (document) {
    job.main = {path, document->text.bytes(), "UTF-8"};
    if (document->language == "opencl") job.flags.language = Language::opencl;
  } else {
    auto bytes = read_file(path, job.flags.limits.file_size);
    if (!bytes) return bytes.error();
    job.main = {path, std::move(*bytes)};
  }
  // Each buffer may include others. Any open header may be the one that a macro names.
  const bool may_include =
      contains(job.main.bytes, "include") || !job.flags.preprocessing.forced_includes.empty();
  for (bool has_more = may_include && workspace.open->count() > (document ? 1 : 0); has_more;) {
    Prepared loaded{{job.main, {}, job.buffers, job.flags}};
    auto unit = load_unit(loaded.request, Mapping::drop);
    if (!unit) break;
    loaded.unit = std::move(*unit);
    Strings paths = paths_read(loaded, job.flags);
    for (const std::string& open :
         has_computed_include(loaded.unit.files) ? workspace.open->paths() : Strings()) {
      if (source_kind(open) != SourceKind::kernel) paths.push_back(real_path(open));
    }
    has_more = add_buffers(workspace, paths, job);
  }
  return planned;
}

std::optional<Editing> editing_of(const Workspace& workspace, const Document& document) {
  if (workspace.preambles.empty()) return std::nullopt;
  return Editing{real_path(document.path), join_path(workspace.preambles, digest(document.uri))};
}

bool add_buffers(const Workspace& workspace, const Strings& real_paths, Job& job) {
  std::set<std::string> known = {real_path(job.main.name)};
  for (const Source& buffer : job.buffers) known.insert(buffer.name);
  const size_t before = job.buffers.size();
  for (const std::string& path : real_paths) {
    const DocumentPtr document = workspace.open->find(path);
    if (document && known.insert(path).second) job.buffers.push_back({path, document->text.bytes(), "UTF-8"});
  }
  return job.buffers.size() > before;
}

bool has_file(const Unit& unit, const std::string& path) {
  const std::string real = real_path(path);
  return std::ranges::any_of(dependencies(unit),
                             [&](const std::string& one) { return real_path(one) == real; });
}

std::string find_includer(const Workspace& workspace, const std::string& header, Executor& executor) {
  const auto job_for = [&](const std::string& path) -> Result<Job> {
    auto planned = make_job(workspace, path);
    if (!planned) return planned.error();
    return std::move(planned->job);
  };
  return workspace.includers->find(
      header, {*workspace.project, job_for, workspace.open->paths(), workspace.roots}, executor);
}

Strings paths_read(const Prepared& prepared, const Flags& flags, Strings paths) {
  extend(paths, dependencies(prepared.unit));
  extend(paths, paths_searched(prepared.unit, prepared.request));
  extend(paths, flags.read_from);
  const std::string folder = absolute_path(".");
  Strings real;
  for (const std::string& path : paths) {
    real.push_back(real_path(path));
    // A link on the way may be turned.
    if (std::string spelt = join_path(folder, path); spelt != real.back()) real.push_back(std::move(spelt));
  }
  return real;
}

Strings settings_paths(const std::string& path, const std::string& build_dir) {
  Strings paths;
  const auto add_databases = [&](const std::string& folder) {
    for (const char* name : {"compile_commands.json", "compile_flags.txt", "build/compile_commands.json"})
      paths.push_back(join_path(folder, name));
  };
  for (std::string folder = path; folder.size() > 1;) {
    folder = parent_path(folder);
    paths.push_back(join_path(folder, settings_file_name));
    if (build_dir.empty()) add_databases(folder);
  }
  if (!build_dir.empty()) add_databases(build_dir);
  if (is_file(build_dir)) paths.push_back(build_dir);
  return paths;
}

}  // namespace glyphcc::lsp
