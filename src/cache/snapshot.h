// The one rule for "has not changed", which the result cache, the header cache, `exec` and the server share.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <string>
#include <vector>

#include "os/file_status.h"

namespace glyphcc {

/// Changes whenever the file is written, replaced or removed, even with its size and time kept, or a link on
/// the way to it is turned. It is empty if nothing is there. All folders have one state, unless `path` ends
/// in a slash: then it changes whenever an entry comes or goes.
std::string state_of(const std::string& path);

/// The state of a file that was read at `read_at` or later. If it may have changed since then, or could still
/// do so and keep its state, this is a state that no file ever has.
std::string state_as_read(const std::string& path, FileTime read_at);

/// The path and its state, as part of a key.
inline std::string file_stamp(const std::string& path) { return path + '\0' + state_of(path); }

/// Each path that a step has read or missed, as it was spelt.
struct Snapshot {
  struct Entry {
    std::string path, state;
  };
  std::vector<Entry> entries;
  bool is_whole = true;  ///< Otherwise the step depends on more than these.

  /// To be called just before the file is read, or afterwards with the time at which the step began.
  void add(const std::string& path, FileTime read_at = file_clock());
  void merge(const Snapshot& other);
  void drop_repeats();

  /// Leaves out a folder of glyphcc's own, whose files the caller has accounted for.
  void drop_folder(const std::string& folder);

  /// Whether it is whole, and no file was changing while it was read. Only then is it worth storing.
  [[nodiscard]] bool is_settled() const;

  /// Whether the step would find the same files now.
  [[nodiscard]] bool holds() const;
};

}  // namespace glyphcc
