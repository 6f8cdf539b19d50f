#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "tree/listing.h"

namespace glyphcc {

/// The folder that a tree is sanitized into, which may also hold files that are not glyphcc's.
///
/// Nothing is replaced or removed unless the manifest lists it. So that a run which is killed leaves
/// no file unlisted, each new path is put in the manifest before it is written.
class OutputTree {
 public:
  /// With `dry_run`, nothing is written, and `changed` says what would be.
  OutputTree(std::string folder, Manifest earlier, bool dry_run);

  /// Lists `entries` in the manifest, and makes their folders and links.
  Result<> claim(const std::vector<TreeEntry>& entries, Strings& problems);

  /// Removes the earlier outputs for which `is_stale` holds, unless someone has changed them since.
  void remove_if(const std::function<bool(const std::string&, Manifest::Entry::Kind)>& is_stale);

  /// Writes a claimed file, unless it is that already. Several threads may call it.
  Result<> write(const TreeEntry& entry, std::string_view bytes, const std::string& charset);

  Result<> save();

  Manifest manifest;
  Strings changed;

 private:
  Result<> make(const TreeEntry& entry);
  [[nodiscard]] Error in_the_way(const std::string& path) const;

  std::string folder_;
  bool dry_run_;
  bool was_empty_;
  std::set<std::string> foreign_, blocked_;
  std::mutex mutex_;
};

}  // namespace glyphcc
