#include "tree/output_tree.h"

#include <tuple>

#include <llvm/Support/FileSystem.h>

#include "support/files.h"
#include "support/hash.h"
#include "support/paths.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;
using Kind = Manifest::Entry::Kind;

/// What is at `path` itself, and not where a link leads.
std::optional<Kind> kind_at(const std::string& path) {
  fs::file_status status;
  if (fs::status(path, status, /*Follow=*/false)) return std::nullopt;
  return fs::is_directory(status) ? Kind::folder : fs::is_regular_file(status) ? Kind::file : Kind::link;
}

}  // namespace

OutputTree::OutputTree(std::string folder, Manifest earlier, bool dry_run)
    : manifest(std::move(earlier)),
      folder_(std::move(folder)),
      dry_run_(dry_run),
      was_empty_(list_folder(folder_).empty()) {}

Error OutputTree::in_the_way(const std::string& path) const {
  return {concat("'", join_path(folder_, path),
                 "' was not written by glyphcc, and is left as it is; move it away")};
}

Result<> OutputTree::save() { return dry_run_ ? Result<>() : write_manifest(folder_, manifest); }

void OutputTree::remove_if(const std::function<bool(const std::string&, Kind)>& is_stale) {
  const std::string real = real_path(folder_);
  for (auto next = manifest.entries.end();
       next != manifest.entries.begin();) {  // Contents before their folder.
    const auto& [name, entry] = *--next;
    if (!is_stale(name, entry.kind)) continue;
    const std::string path = join_path(real, name);
    bool is_ours = kind_at(path) == entry.kind && real_path(parent_path(path)) == parent_path(path);
    if (is_ours && !entry.digest.empty()) {
      const auto content = entry.kind == Kind::link ? link_target(path) : read_file(path);
      is_ours = content && digest(*content) == entry.digest;
    }
    if (is_ours && (dry_run_ || !fs::remove(path)) && entry.kind != Kind::folder)
      changed.push_back(join_path(folder_, name));
    next = manifest.entries.erase(next);
  }
}

Result<> OutputTree::make(const TreeEntry& entry) {
  const std::string path = join_path(folder_, entry.path);
  const auto present = was_empty_ ? std::nullopt : kind_at(path);
  if (entry.kind == Kind::link && present == Kind::link && link_target(path) == entry.target) return {};
  if (present && (present != entry.kind || (entry.kind == Kind::link && foreign_.contains(entry.path))))
    return in_the_way(entry.path);
  if (entry.kind == Kind::link) changed.push_back(path);
  if (dry_run_) return {};
  std::error_code failure;
  if (entry.kind == Kind::link) {
    std::ignore = fs::remove(path);
    failure = fs::create_link(entry.target, path);
    manifest.entries[entry.path].digest = digest(entry.target);
  } else if (!foreign_.contains(entry.path)) {
    failure = fs::create_directory(path);
    if (!failure)
      failure = fs::setPermissions(path, static_cast<fs::perms>(entry.permissions) | fs::owner_all);
  }
  if (failure) return Error{concat("cannot create '", path, "': ", failure.message())};
  return {};
}

Result<> OutputTree::claim(const std::vector<TreeEntry>& entries, Strings& problems) {
  if (auto made = dry_run_ ? Result<>() : create_folders(folder_); !made) return made;
  for (const TreeEntry& entry : entries) {
    if (manifest.entries.contains(entry.path)) continue;
    if (!was_empty_ && kind_at(join_path(folder_, entry.path))) {
      foreign_.insert(entry.path);
    } else {
      manifest.entries[entry.path] = {entry.kind};
    }
  }
  if (auto saved = save(); !saved) return saved;

  const auto tidy = [&](const std::string& folder) {
    for (const std::string& name : was_empty_ || dry_run_ ? Strings{} : list_folder(folder)) {
      if (is_unfinished_file(name)) std::ignore = fs::remove(join_path(folder, name));
    }
  };
  tidy(folder_);
  for (const TreeEntry& entry : entries) {
    // Nothing is written through a link, which could lead anywhere.
    const bool cut_off = blocked_.contains(parent_path(entry.path));
    const auto made = cut_off || entry.kind == Kind::file ? Result<>() : make(entry);
    if (!made) problems.push_back(made.error().message);
    if (cut_off || !made) {
      blocked_.insert(entry.path);
      manifest.entries.erase(entry.path);
    } else if (entry.kind == Kind::folder) {
      tidy(join_path(folder_, entry.path));
    }
  }
  return {};
}

Result<> OutputTree::write(const TreeEntry& entry, std::string_view bytes, const std::string& charset) {
  if (blocked_.contains(entry.path)) return {};
  const std::string path = join_path(folder_, entry.path);
  fs::file_status status;
  const bool present = !was_empty_ && !fs::status(path, status, /*Follow=*/false);
  if (present && !fs::is_regular_file(status)) return in_the_way(entry.path);
  const auto before = present && status.getSize() == bytes.size() ? read_file(path) : Error{};
  const bool same = before && *before == bytes;
  if (foreign_.contains(entry.path)) return same ? Result<>() : in_the_way(entry.path);

  const bool same_permissions = present && status.permissions() == entry.permissions;
  if (!dry_run_ && !same) {
    if (auto written = write_file(path, bytes, entry.permissions); !written) return written;
  } else if (!dry_run_ && !same_permissions) {
    std::ignore = fs::setPermissions(path, static_cast<fs::perms>(entry.permissions));
  }
  Manifest::Entry record{Kind::file, digest(bytes), charset};
  const std::scoped_lock lock(mutex_);
  manifest.entries[entry.path] = std::move(record);
  if (!same || !same_permissions) changed.push_back(path);
  return {};
}

}  // namespace glyphcc
