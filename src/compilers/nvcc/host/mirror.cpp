// Plans which folders, links and copies the image needs, and then makes them.
#include "compilers/nvcc/host/mirror.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "os/files.h"
#include "os/paths.h"

namespace glyphcc {
namespace {

namespace fs = std::filesystem;

/// The mirror's root, through a link in the image of the working folder.
constexpr std::string_view prefix = "/proc/self/cwd/.glyphcc-mirror";

/// Removes each `part`, in place: fresh memory for megabytes of text costs more than the search does.
void strike(std::string& text, std::string_view part) {
  size_t kept = std::min(text.find(part), text.size());
  for (size_t at = kept; at < text.size();) {
    at += part.size();
    const size_t next = std::min(text.find(part, at), text.size());
    kept = std::copy(text.data() + at, text.data() + next, text.data() + kept) - text.data();
    at = next;
  }
  text.resize(kept);
}

/// What the mirror holds, by real paths.
class Plan {
 public:
  /// Makes `path` lead to the same place in the mirror as outside, and gives that place.
  std::string follow(const std::string& path) {
    std::string at = path.starts_with('/') ? "/" : working_folder;
    for (const std::string_view part : split(path, '/')) {
      if (part.empty() || part == ".") continue;
      add_folder(at);
      const std::string next = part == ".." ? absolute_path(at + "/..") : join_path(at, part);
      auto [known, is_new] = resolved_.try_emplace(next);
      if (is_new) known->second = real_path(next);
      at = known->second;
      if (at != next) links.emplace(next, at);
    }
    return at;
  }

  void add_folder(std::string folder) {
    while (!folder.empty() && folders.insert(folder).second) folder = parent_path(folder);
  }

  void add_searched(const std::string& folder) {
    add_folder(folder);
    searched.insert(folder);
  }

  const std::string working_folder = real_path(".");
  std::set<std::string> folders;
  std::set<std::string> searched;            ///< Folders whose every entry must be there.
  std::map<std::string, std::string> links;  ///< The user's own links, which must not lead out of the mirror.
  std::map<std::string, std::string> copies;

 private:
  std::map<std::string, std::string> resolved_;
};

/// Each way in which a directive may reach one of the unit's files.
void follow_includes(const Unit& unit, const Strings& search_path, Plan& plan) {
  std::set<std::string> names;
  for (const File& file : unit.files) {
    for (const Include& include : file.lexed.includes) {
      if (!include.target.file) continue;
      const std::string beside = join_path(parent_path(file.name), include.name);
      if (is_file(beside)) plan.add_searched(parent_path(plan.follow(beside)));
      if (contains(include.name, "/")) names.insert(include.name);
    }
  }
  for (const std::string& folder : search_path) {
    for (const std::string& name : names) {
      if (const std::string path = join_path(folder, name); is_file(path)) plan.follow(path);
    }
  }
}

Result<> build(const Plan& plan, const std::string& root) {
  std::error_code failure;
  const auto link = [&](const std::string& path, const std::string& target) {
    if (!failure) fs::create_symlink(target, root + path, failure);
    if (failure == std::errc::file_exists) failure.clear();
  };
  for (const std::string& folder : plan.folders) {
    if (auto made = create_folders(root + folder); !made) return made;
  }
  // The copies come before any link, so that no write can follow one to a file of the user's.
  for (const auto& [path, text] : plan.copies) {
    if (auto written = write_file(root + path, text); !written) return written;
    std::error_code unsaved;  // GCC's `#pragma once` and `__TIMESTAMP__` go by the time.
    if (const auto time = fs::last_write_time(path, unsaved); !unsaved)
      fs::last_write_time(root + path, time, unsaved);
  }
  link(join_path(plan.working_folder, file_name(prefix)), root);
  for (const auto& [path, target] : plan.links) {
    const bool is_mirrored = plan.folders.contains(target) || plan.searched.contains(parent_path(target));
    link(path, is_mirrored ? root + target : target);
  }
  for (const std::string& folder : plan.searched) {
    for (const std::string& name : list_folder(folder))
      link(join_path(folder, name), join_path(folder, name));
  }
  if (failure)
    return Error{concat("cannot make a link in '", root, "': ", failure.message(), "; set TMPDIR")};
  return {};
}

}  // namespace

Result<Mirror> Mirror::create(const Unit& unit, const UnitRequest& request, Copies& copies,
                              const std::string& folder) {
  Mirror mirror;
  mirror.root_ = folder;
  for (const std::string& toolkit : request.environment.toolkit_dirs)
    mirror.left_out_.push_back(real_path(toolkit));

  Plan plan;
  plan.add_searched(plan.working_folder);
  Strings search_path = request.flags.preprocessing.paths();
  std::erase_if(search_path, [&](const std::string& path) {
    return !is_folder(path) || (path.starts_with('/') && mirror.spell(path) == path);
  });
  for (const std::string& path : search_path) plan.add_searched(plan.follow(path));
  follow_includes(unit, search_path, plan);

  for (const FileIndex index : unit.files.indices()) {
    const File& file = unit.files[index];
    if (file.is_option()) continue;
    for (const Include& include : file.lexed.includes) {
      if (!include.name.starts_with('/') || !include.target.file || include.is_test()) continue;
      copies[index].push_back({include.range, concat('"', prefix, include.name, '"')});
    }
    const std::string path = plan.follow(file.name);
    plan.add_searched(plan.follow(parent_path(file.name)));
    plan.add_searched(parent_path(path));
    if (copies.contains(index)) plan.copies.emplace(path, rewrite(file.text, {}, copies[index]).text);
  }
  // A header that the preview has missed may lie anywhere.
  if (has_computed_include(unit.files)) plan.searched = plan.folders;
  if (const auto built = build(plan, folder); !built) return built.error();
  return mirror;
}

std::string Mirror::spell(const std::string& path) const {
  if (!*this || !path.starts_with('/')) return path;
  return is_within_any(real_path(path), left_out_) ? path : concat(prefix, path);
}

Strings Mirror::spell_map(const std::string& map) const {
  const std::string old = map.substr(0, map.find('='));
  if (!*this || (!old.empty() && !old.starts_with('/'))) return {map};
  // The map itself is for the system's headers. One of "/proc" would take a part of the mirror's prefix.
  if (old.size() > 1 && prefix.starts_with(old)) return {concat(prefix, map)};
  return {map, concat(prefix, map)};
}

Command Mirror::enter(Command command) const {
  if (!*this) return command;
  command.folder = root_ + real_path(".");
  std::string& program = command.arguments.front();
  if (contains(program, "/")) program = join_path(real_path("."), program);
  for (const char* variable : search_path_variables) {
    const std::string before = environment(variable);
    Strings folders;
    for (const std::string_view folder : split(before, ':')) folders.push_back(spell(std::string(folder)));
    if (!folders.empty()) command.environment.push_back(concat(variable, '=', join(folders, ":")));
  }
  return command;
}

std::string Mirror::restore(std::string text) const {
  if (*this) {
    strike(text, prefix);
    strike(text, root_);  // GCC names a system header by its real path, if that is shorter.
  }
  return text;
}

}  // namespace glyphcc
