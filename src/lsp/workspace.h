// The project as one check sees it: the files on disk, with the editor's buffers laid over them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "driver/pipeline.h"
#include "lsp/document.h"
#include "options/project.h"

namespace glyphcc::lsp {

struct Workspace {
  std::shared_ptr<Project> project;
  Strings roots;  ///< The editor's folders.
  std::vector<DocumentPtr> open;
};

/// The job that checks the file at `path`. Settings that cannot be read give the error to `problem`,
/// and leave the Unicode checks alone.
Result<Job> make_job(const Workspace& workspace, const std::string& path, std::string& problem);

/// Whether the unit has the file at `path`.
bool has_file(const Unit& unit, const std::string& path);

/// A kernel file that includes `header`, directly or not; empty if there is none. Open files are tried
/// first, then the database's and those in the editor's folders, the nearest first.
std::string find_includer(const Workspace& workspace, const std::string& header,
                          const std::atomic<bool>* cancelled);

/// The real paths at which a change could alter the unit: its files, and where each of its includes
/// would be found if a file appeared there.
Strings paths_read(const Unit& unit, const Flags& flags);

/// Where a settings file or a database for the file at `path` is, or could appear.
Strings settings_paths(const std::string& path, const std::string& build_dir);

}  // namespace glyphcc::lsp
