// A file's state is its number, its size and the time of its last change.
#include "cache/snapshot.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace glyphcc {
namespace {

constexpr const char* unsettled = "?";

bool is_plain_folder(const std::string& path, const FileStatus& status) {
  return status.is_folder && !path.ends_with('/');
}

std::string state_from(const std::string& path, const std::optional<FileStatus>& status) {
  if (!status) return {};
  if (is_plain_folder(path, *status)) return "folder";
  const std::array<uint64_t, 3> fields = {status->identity, status->size,
                                          static_cast<uint64_t>(status->changed.time_since_epoch().count())};
  return {reinterpret_cast<const char*>(fields.data()), sizeof fields};
}

/// Some disks round times down: FAT to two seconds, exFAT to a hundredth. A round time gives them away.
FileTime latest_meaning(FileTime time) {
  using namespace std::chrono_literals;
  const auto count = time.time_since_epoch();
  return time + (count % 1s == 0s ? 2s : count % 10ms == 0s ? 10ms : 0ms);
}

}  // namespace

std::string state_of(const std::string& path) { return state_from(path, status_of(path)); }

std::string state_as_read(const std::string& path, FileTime read_at) {
  const auto status = status_of(path);
  if (status && !is_plain_folder(path, *status) && latest_meaning(status->changed) >= read_at)
    return unsettled;
  return state_from(path, status);
}

void Snapshot::add(const std::string& path, FileTime read_at) {
  entries.push_back({path, state_as_read(path, read_at)});
}

void Snapshot::merge(const Snapshot& other) {
  entries.insert(entries.end(), other.entries.begin(), other.entries.end());
  is_whole &= other.is_whole;
  drop_repeats();
}

// A path that was seen in two states stays twice, so that the snapshot cannot hold.
void Snapshot::drop_repeats() {
  const auto fields = [](const Entry& entry) { return std::tie(entry.path, entry.state); };
  std::ranges::sort(entries, {}, fields);
  entries.erase(std::ranges::unique(entries, {}, fields).begin(), entries.end());
}

void Snapshot::drop_folder(const std::string& folder) {
  if (folder.empty()) return;
  std::erase_if(entries, [start = folder + '/'](const Entry& one) { return one.path.starts_with(start); });
}

bool Snapshot::is_settled() const {
  return is_whole && std::ranges::find(entries, unsettled, &Entry::state) == entries.end();
}

bool Snapshot::holds() const {
  return is_whole &&
         std::ranges::all_of(entries, [](const Entry& entry) { return state_of(entry.path) == entry.state; });
}

}  // namespace glyphcc
