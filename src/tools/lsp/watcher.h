// Tells the language server of changes to files on disk.
#pragma once

#include <map>
#include <string>

#include "base/strings.h"
#include "cache/snapshot.h"

namespace glyphcc::lsp {

/// Notices when files change, appear or go, by looking at them. Many editors report no such events,
/// and none does for a header outside its folders.
class Watcher {
 public:
  /// Adds files that were read at `read_at` or later. One written since then counts as changed.
  void watch(const Strings& paths, FileTime read_at = FileTime::max());

  /// Those that have changed since the last call.
  Strings changes();

  /// Whether one of these has changed, which `changes` will still tell.
  [[nodiscard]] bool has_changed(const Strings& paths) const;

  void forget(const std::string& path) { states_.erase(path); }

 private:
  std::map<std::string, std::string> states_;
};

}  // namespace glyphcc::lsp
