// Paths, links and the environment.
#include "os/paths.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace glyphcc {

namespace fs = llvm::sys::fs;

std::string join_path(std::string_view folder, std::string_view path) {
  if (folder.empty() || path.starts_with('/')) return std::string(path);
  return concat(folder, folder.ends_with('/') ? "" : "/", path);
}

std::string parent_path(std::string_view path) { return llvm::sys::path::parent_path(path).str(); }
std::string file_name(std::string_view path) { return llvm::sys::path::filename(path).str(); }
std::string extension(std::string_view path) { return llvm::sys::path::extension(path).str(); }

std::string without_extension(std::string_view path) {
  return std::string(path.substr(0, path.size() - extension(path).size()));
}

std::string absolute_path(std::string_view path) {
  llvm::SmallString<256> out(path);
  if (fs::make_absolute(out)) return std::string(path);
  llvm::sys::path::remove_dots(out, /*remove_dot_dot=*/true);
  return std::string(out);
}

std::string real_path(std::string_view path) {
  llvm::SmallString<256> out;
  if (!fs::real_path(path.empty() ? "." : path, out)) return std::string(out);
  if (path.empty() || path == "/") return std::string(path);
  return absolute_path(join_path(real_path(parent_path(path)), file_name(path)));
}

std::string link_target(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored);
}

std::string last_link_target(std::string_view link) {
  constexpr int most_links = 40;
  std::string path(link);
  for (int count = 0; count < most_links; ++count) {
    const std::string target = link_target(path);
    if (target.empty()) break;
    path = join_path(parent_path(path), target);
  }
  return path;
}

std::string relative_path(std::string_view path, std::string_view base) {
  const auto to = split(path, '/');
  const auto from = split(base, '/');
  const auto [to_rest, from_rest] = std::ranges::mismatch(to, from);
  Strings parts(from.end() - from_rest, "..");
  parts.insert(parts.end(), to_rest, to.end());
  return parts.empty() ? "." : join(parts, "/");
}

bool is_within(std::string_view path, std::string_view folder) {
  return consume(path, folder) && (path.empty() || path.starts_with('/') || folder.ends_with('/'));
}

bool matches_glob(std::string_view name, std::string_view glob) {
  return fnmatch(std::string(glob).c_str(), std::string(name).c_str(), 0) == 0;
}

bool is_file(std::string_view path) { return fs::is_regular_file(path); }
bool is_folder(std::string_view path) { return fs::is_directory(path); }

Strings list_folder(std::string_view folder) {
  Strings names;
  std::error_code failure;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure, /*follow_symlinks=*/false), end;
       !failure && entry != end; entry.increment(failure)) {
    names.push_back(file_name(entry->path()));
  }
  std::ranges::sort(names);
  return names;
}

std::string find_program(std::string_view name) {
  if (name.empty()) return {};
  const auto found = llvm::sys::findProgramByName(name);
  return found && fs::can_execute(*found) ? *found : "";
}

std::string own_executable() { return fs::getMainExecutable(nullptr, nullptr); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Strings environment_entries() {
  Strings entries;
  for (char** entry = environ; entry && *entry; ++entry) entries.emplace_back(*entry);
  return entries;
}

}  // namespace glyphcc
