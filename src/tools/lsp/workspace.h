// The project as one check sees it: the files on disk, with the editor's buffers laid over them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "options/project.h"
#include "pipeline/includers.h"
#include "pipeline/pipeline.h"
#include "tools/lsp/open_documents.h"

namespace glyphcc::lsp {

class PythonDocuments;

struct Workspace {
  std::shared_ptr<Project> project;
  Strings roots;  ///< The editor's folders.
  std::shared_ptr<const OpenDocuments> open;
  std::shared_ptr<Includers> includers;
  std::string preambles;  ///< The folder for them; empty if there is none yet.
  std::shared_ptr<PythonDocuments> python;
};

struct PlannedJob {
  Job job;
  std::optional<Error> settings_error;  ///< With one, the job is for the Unicode checks alone.
};

/// Sets the time limit and the caches.
void fit_for_editing(Flags& flags);

/// The job that checks the file at `path`.
Result<PlannedJob> make_job(const Workspace& workspace, const std::string& path);

/// Where the document's preamble is kept; nothing if there is no folder for it.
std::optional<Editing> editing_of(const Workspace& workspace, const Document& document);

/// Gives the job the buffers of those of these real paths that are open. Tells whether any was new to it.
bool add_buffers(const Workspace& workspace, const Strings& real_paths, Job& job);

/// Whether the unit has the file at `path`.
bool has_file(const Unit& unit, const std::string& path);

/// As `Includers::find`, with the open files first.
std::string find_includer(const Workspace& workspace, const std::string& header, Executor& executor);

/// The paths at which a change could alter the unit or its flags, but for settings and databases: each as it
/// is spelt, and with its links resolved. They start with `paths`, which only the compiler has found.
Strings paths_read(const Prepared& prepared, const Flags& flags, Strings paths = {});

/// Where a settings file or a database for the file at `path` is, or could appear.
Strings settings_paths(const std::string& path, const std::string& build_dir);

}  // namespace glyphcc::lsp
