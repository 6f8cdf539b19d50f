// The cache's folder: one file for each entry, and a log of hits and misses.
#include "cache/store.h"

#include <algorithm>
#include <cassert>
#include <tuple>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include "base/hash.h"
#include "os/files.h"
#include "os/paths.h"
#include "os/system.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::string_view entry_prefix = "llvmcache-";
constexpr std::string_view counts_name = "counts";
constexpr std::string_view draft_prefix = "draft-";
constexpr std::string_view file_suffix = ".pch";
constexpr std::string_view folders_name = "folders";
constexpr uint64_t block = 4096;

uint64_t size_limit() {
  constexpr uint64_t usual = uint64_t{1} << 30;
  const std::string size = environment("GLYPHCC_CACHE_SIZE");
  if (size.empty()) return usual;
  auto policy = llvm::parseCachePruningPolicy("cache_size_bytes=" + size);
  if (policy) return std::max<uint64_t>(policy->MaxSizeBytes, 1);
  llvm::consumeError(policy.takeError());
  return usual;
}

}  // namespace

Store::Store(std::string_view folder, Counting counting)
    : folder_(folder.empty() ? "" : join_path(folder, concat("v1-", user_id()))), counting_(counting) {}

// Code that another user could have written must never be handed to this one's GPU.
bool Store::is_private() const { return !folder_.empty() && is_own_folder(folder_); }

std::string Store::path_of(std::string_view key) const {
  return concat(folder_, '/', entry_prefix, digest(key));
}

void Store::count(std::string_view event) const {
  assert(!folder_.empty());
  constexpr int64_t most_events = 1 << 20;
  if (counting_ == Counting::on) append_to_log(join_path(folder_, counts_name), event, most_events);
}

void Store::count_bypass() const {
  if (is_private()) count("b");
}

void Store::count_header_hit(int64_t milliseconds) const {
  if (create()) count(concat('+', milliseconds));
}

void Store::count_header_miss(int64_t milliseconds) const {
  if (create()) count(concat('-', milliseconds));
}

bool Store::create() const {
  return is_private() || (!folder_.empty() && create_folders(folder_, 0700) && is_private());
}

std::optional<std::string> Store::get(std::string_view key,
                                      const std::function<bool(std::string_view)>& is_current) const {
  if (!is_private()) return std::nullopt;
  const std::string path = path_of(key);
  auto entry = is_file(path) ? read_file(path) : Error{};
  if (!entry || entry->size() < digest_size) return std::nullopt;
  std::string value = entry->substr(digest_size);
  if (!entry->starts_with(digest(file_name(path) + value))) return std::nullopt;
  if (is_current && !is_current(value)) return std::nullopt;
  touch(path);
  count("h");
  return value;
}

bool Store::put(std::string_view key, std::string_view value) const {
  if (!create()) return false;
  count("m");
  const std::string path = path_of(key);
  const uint64_t limit = size_limit();
  if (value.size() > limit / 2 ||
      !write_file(path, concat(digest(concat(file_name(path), value)), value), 0600))
    return false;
  // Pruning reads the whole folder, so it is done about once for each 64th of the limit that is written.
  if (llvm::sys::Process::GetRandomNumber() % (limit / 64 + 1) <= value.size() + block) prune();
  return true;
}

std::optional<ScratchFolder> Store::draft(std::string_view key) const {
  return create() ? ScratchFolder::claim(concat(folder_, '/', draft_prefix, digest(key))) : std::nullopt;
}

bool Store::put_file(std::string_view key, const std::string& path) const {
  uint64_t size = 0;
  if (fs::file_size(path, size) || size > size_limit() / 2 ||
      fs::setPermissions(path, fs::owner_read | fs::owner_write) ||
      fs::rename(path, path_of(key).append(file_suffix)))
    return false;
  prune();
  return true;
}

std::string Store::file_of(std::string_view key) const {
  const std::string path = path_of(key).append(file_suffix);
  touch(path);
  return path;
}

void Store::remove(std::string_view key) const {
  std::ignore = fs::remove(path_of(key));
  std::ignore = fs::remove(path_of(key).append(file_suffix));
}

std::string Store::folder_of(std::string_view key) const {
  return create() ? concat(folder_, '/', folders_name, '/', digest(key)) : "";
}

// LLVM's own pruning ends the process if it cannot measure the disk, as on Windows for a non-ASCII path.
void Store::prune() const {
  std::vector<std::tuple<llvm::sys::TimePoint<>, uint64_t, std::string>> entries;
  for (const std::string& name : list_folder(folder_)) {
    if (name.starts_with(draft_prefix))
      ScratchFolder::claim(join_path(folder_, name));  // Its end removes it.
    const std::string path = join_path(folder_, name);
    fs::file_status status;
    if (fs::status(path, status)) continue;
    const auto used = status.getLastModificationTime();
    if (name.starts_with(entry_prefix)) entries.emplace_back(used, std::max(status.getSize(), block), path);
    if (is_unfinished_file(name) && used < std::chrono::system_clock::now() - std::chrono::minutes(10))
      std::ignore = fs::remove(path);
  }
  std::ranges::sort(entries, std::greater());
  const uint64_t room = size_limit() - size_limit() / 8;
  uint64_t total = 0;
  for (const auto& [used, size, path] : entries) {
    total += size;
    if (total > room) std::ignore = fs::remove(path);
  }
}

Store::Stats Store::stats() const {
  Stats stats{.limit = size_limit()};
  if (!is_private()) return stats;
  for (const std::string& name : list_folder(folder_)) {
    uint64_t size = 0;
    if (!name.starts_with(entry_prefix) || fs::file_size(join_path(folder_, name), size)) continue;
    ++stats.entries;
    stats.bytes += size;
  }
  if (const auto events = read_file(join_path(folder_, counts_name))) {
    stats.hits = std::ranges::count(*events, 'h');
    stats.misses = std::ranges::count(*events, 'm');
    stats.bypassed = std::ranges::count(*events, 'b');
    for (std::string_view rest = *events; !rest.empty();) {
      const char event = rest.front();
      rest.remove_prefix(1);
      if (event != '+' && event != '-') continue;
      const int64_t milliseconds = consume_number(rest).value_or(0);
      ++(event == '+' ? stats.header_hits : stats.header_misses);
      stats.milliseconds_saved += event == '+' ? milliseconds : -milliseconds;
    }
  }
  return stats;
}

Result<> Store::clear() const {
  if (!is_private()) return {};
  for (const std::string& name : list_folder(folder_)) {
    if (name.starts_with(draft_prefix)) ScratchFolder::claim(join_path(folder_, name));
    if (name == folders_name) remove_scratch(join_path(folder_, name));
    if (!name.starts_with(entry_prefix) && name != counts_name && !is_unfinished_file(name)) continue;
    if (const auto failure = fs::remove(join_path(folder_, name))) {
      return Error{concat("cannot remove '", join_path(folder_, name), "': ", failure.message())};
    }
  }
  return {};
}

}  // namespace glyphcc
