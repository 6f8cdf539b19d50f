// The output folder of `glyphcc sanitize`, and the rules that protect other files in it.
#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "os/ledger.h"
#include "os/write_guard.h"
#include "tools/sanitize/listing.h"

namespace glyphcc {

/// The folder that a tree is sanitized into, which may also hold files that are not glyphcc's.
///
/// Nothing is replaced or removed unless a digest proves that glyphcc wrote it. So that this holds for a run
/// that is killed too, each new path goes into the manifest and each new digest into a ledger, before the
/// write.
class OutputTree {
 public:
  /// Waits for any other run in `folder`. With `dry_run`, nothing is written, and `changed` says what would
  /// be. `guard` must outlive it.
  OutputTree(std::string folder, const WriteGuard& guard, bool dry_run);
  Result<> open();

  /// Lists `entries` in the manifest, and makes their folders and links.
  Result<> claim(const std::vector<TreeEntry>& entries, Strings& problems);

  /// Removes the earlier outputs for which `is_stale` holds, unless someone has changed them since.
  void remove_if(const std::function<bool(const std::string&, Manifest::Entry::Kind)>& is_stale);

  /// Writes a claimed file, unless it is that already. Several threads may call it.
  Result<> write(const TreeEntry& entry, std::string_view bytes, const std::string& charset);

  /// Writes the manifest for the last time.
  Result<> close();

  Manifest manifest;
  Strings changed;

 private:
  Result<> save();
  Result<> make(const TreeEntry& entry);
  Result<> make_link(const TreeEntry& entry, bool is_present);
  void take_proofs();
  [[nodiscard]] Manifest::Entry recorded(const std::string& path);
  [[nodiscard]] Error in_the_way(const std::string& path);

  std::string folder_;
  const WriteGuard& guard_;
  bool dry_run_;
  bool was_empty_ = true;
  Ledger ledger_;
  std::set<std::string> foreign_, blocked_;
  std::mutex mutex_;
};

}  // namespace glyphcc
