// Tells sources from other files, and finds those below a folder.
#include "options/sources.h"

#include <algorithm>
#include <set>

#include <llvm/ADT/StringRef.h>

#include "os/paths.h"
#include "os/system.h"

namespace glyphcc {
namespace {

bool is_environment(const std::string& folder) {
  return is_file(join_path(folder, "pyvenv.cfg")) || is_folder(join_path(folder, "conda-meta")) ||
         file_name(folder) == "site-packages";
}

Result<> walk(const std::string& folder, Project& project, FolderSearch search, std::set<std::string>& seen,
              Strings& found) {
  if (!seen.insert(real_path(folder)).second) return {};
  if (search != FolderSearch::readable_sources && !may_list(folder))
    return Error{concat("cannot read the folder '", folder, "'; change its permissions, or exclude it")};
  const bool with_python = search == FolderSearch::sources_and_python;
  for (const std::string& name : list_folder(folder)) {
    const std::string path = folder == "." ? name : join_path(folder, name);
    const bool is_source =
        (source_kind(name) != SourceKind::none || (with_python && is_python(name))) && is_file(path);
    if (name.starts_with('.') || name == "CMakeFiles" || name == "node_modules" ||
        (!is_source && (!is_folder(path) || is_file(join_path(path, manifest_name)) ||
                        (with_python && is_environment(path)))))
      continue;
    const auto excluded = project.is_excluded(path);
    if (!excluded) return excluded.error();
    if (*excluded) continue;
    if (is_source) {
      found.push_back(path);
    } else if (auto walked = walk(path, project, search, seen, found); !walked) {
      return walked;
    }
  }
  return {};
}

}  // namespace

SourceKind source_kind(std::string_view path) {
  const std::string suffix = llvm::StringRef(extension(path)).lower();
  if (is_listed(suffix, ".cu .cl")) return SourceKind::kernel;
  if (is_listed(suffix, ".c .cc .cp .cpp .cxx .c++")) return SourceKind::host;
  return is_listed(suffix, ".cuh .h .hh .hp .hpp .hxx .h++ .inl .inc .ipp .tpp .tcc .clh")
             ? SourceKind::header
             : SourceKind::none;
}

bool is_python(std::string_view path) { return is_listed(extension(path), ".py .ipynb"); }

Result<Strings> find_sources(const std::string& folder, Project& project, FolderSearch search) {
  std::set<std::string> seen;
  Strings found;
  if (const auto walked = walk(folder, project, search, seen, found); !walked) return walked.error();
  return found;
}

}  // namespace glyphcc
