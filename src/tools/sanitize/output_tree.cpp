// Writes a sanitized tree, and replaces only what glyphcc wrote.
#include "tools/sanitize/output_tree.h"

#include <algorithm>
#include <tuple>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "base/hash.h"
#include "os/files.h"
#include "os/paths.h"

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

/// The digest of the file or link at `path`; empty if it holds no such thing.
std::string digest_at(const std::string& path, Kind kind) {
  if (kind == Kind::folder || kind_at(path) != kind) return {};
  if (kind == Kind::link) return digest(link_target(path));
  const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return buffer ? digest((*buffer)->getBuffer()) : "";
}

}  // namespace

OutputTree::OutputTree(std::string folder, const WriteGuard& guard, bool dry_run)
    : folder_(std::move(folder)), guard_(guard), dry_run_(dry_run) {}

Result<> OutputTree::open() {
  for (const std::string_view name : {manifest_name, ledger_name}) {
    if (auto allowed = guard_.check(join_path(folder_, name)); !allowed) return allowed;
  }
  if (auto made = dry_run_ ? Result<>() : create_folders(folder_); !made) return made;
  auto ledger =
      Ledger::open(join_path(folder_, ledger_name), dry_run_ ? Ledger::Access::read : Ledger::Access::write);
  if (!ledger) return ledger.error();
  ledger_ = std::move(*ledger);
  was_empty_ =
      std::ranges::all_of(list_folder(folder_), [](std::string_view name) { return name == ledger_name; });
  auto earlier = is_sanitized_tree(folder_) ? read_manifest(folder_) : Manifest{};
  if (!earlier) {
    if (!dry_run_ && ledger_.was_empty()) ledger_.remove();
    return earlier.error();
  }
  manifest = std::move(*earlier);
  if (!ledger_.was_empty()) take_proofs();
  return {};
}

// A run that was killed has left these digests in the ledger alone.
void OutputTree::take_proofs() {
  for (auto& [name, entry] : manifest.entries) {
    std::string present = digest_at(join_path(folder_, name), entry.kind);
    if (ledger_.proves(name, present)) entry.digest = std::move(present);
  }
}

Result<> OutputTree::close() {
  std::erase_if(manifest.entries, [](const auto& named) {
    return named.second.kind != Kind::folder && named.second.digest.empty();
  });
  auto saved = save();
  if (saved && !dry_run_) ledger_.remove();
  return saved;
}

Manifest::Entry OutputTree::recorded(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto entry = manifest.entries.find(path);
  return entry == manifest.entries.end() ? Manifest::Entry() : entry->second;
}

Error OutputTree::in_the_way(const std::string& path) {
  return {concat(
      "'", join_path(folder_, path), "' ",
      recorded(path).digest.empty() ? "was not written by glyphcc" : "has changed since glyphcc wrote it",
      ", and is left as it is; move it away")};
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
    if (is_ours && entry.kind != Kind::folder)
      is_ours = !entry.digest.empty() && digest_at(path, entry.kind) == entry.digest && guard_.check(path);
    if (is_ours && (dry_run_ || !fs::remove(path)) && entry.kind != Kind::folder)
      changed.push_back(join_path(folder_, name));
    next = manifest.entries.erase(next);
  }
}

Result<> OutputTree::make_link(const TreeEntry& entry, bool is_present) {
  const std::string path = join_path(folder_, entry.path);
  const bool same = is_present && link_target(path) == entry.target;
  if (foreign_.contains(entry.path)) return same ? Result<>() : in_the_way(entry.path);
  if (!same && is_present && digest_at(path, Kind::link) != recorded(entry.path).digest)
    return in_the_way(entry.path);
  if (!same) changed.push_back(path);
  if (!same && !dry_run_) {
    if (auto noted = ledger_.add(entry.path, digest(entry.target)); !noted) return noted;
    std::ignore = fs::remove(path);
    if (const auto failure = fs::create_link(entry.target, path))
      return Error{concat("cannot create '", path, "': ", failure.message())};
  }
  manifest.entries[entry.path] = {Kind::link, digest(entry.target)};
  return {};
}

Result<> OutputTree::make(const TreeEntry& entry) {
  const std::string path = join_path(folder_, entry.path);
  const auto present = was_empty_ ? std::nullopt : kind_at(path);
  if (present && present != entry.kind) return in_the_way(entry.path);
  if (entry.kind == Kind::link) return make_link(entry, present.has_value());
  if (dry_run_ || foreign_.contains(entry.path)) return {};
  auto failure = fs::create_directory(path);
  if (!failure) failure = fs::setPermissions(path, static_cast<fs::perms>(entry.permissions) | fs::owner_all);
  if (failure) return Error{concat("cannot create '", path, "': ", failure.message())};
  return {};
}

Result<> OutputTree::claim(const std::vector<TreeEntry>& entries, Strings& problems) {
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
      if (recorded(entry.path).digest.empty()) manifest.entries.erase(entry.path);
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
  const bool present = !fs::status(path, status, /*Follow=*/false);
  if (present && !fs::is_regular_file(status)) return in_the_way(entry.path);
  const auto before = present && status.getSize() == bytes.size() ? read_file(path) : Error{};
  const bool same = before && *before == bytes;
  if (foreign_.contains(entry.path)) return same ? Result<>() : in_the_way(entry.path);

  Manifest::Entry record{Kind::file, digest(bytes), charset};
  if (present && !same) {
    const std::string proof = recorded(entry.path).digest;
    if (proof.empty() || digest_at(path, Kind::file) != proof) return in_the_way(entry.path);
    if (auto allowed = guard_.check(path); !allowed) return allowed;
  }
  const bool same_permissions = present && status.permissions() == entry.permissions;
  if (!dry_run_ && !same) {
    if (auto noted = ledger_.add(entry.path, record.digest); !noted) return noted;
    if (auto written = write_regular_file(path, bytes, entry.permissions); !written) return written;
  } else if (!dry_run_ && !same_permissions) {
    std::ignore = fs::setPermissions(path, static_cast<fs::perms>(entry.permissions));
  }
  const std::scoped_lock lock(mutex_);
  manifest.entries[entry.path] = std::move(record);
  if (!same || !same_permissions) changed.push_back(path);
  return {};
}

}  // namespace glyphcc
