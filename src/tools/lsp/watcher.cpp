// Polls the files that open documents depend on.
#include "tools/lsp/watcher.h"

#include <algorithm>
#include <utility>

namespace glyphcc::lsp {

void Watcher::watch(const Strings& paths, FileTime read_at) {
  for (const std::string& path : paths) {
    if (!states_.contains(path)) states_[path] = state_as_read(path, read_at);
  }
}

bool Watcher::has_changed(const Strings& paths) const {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    const auto known = states_.find(path);
    return known != states_.end() && known->second != state_of(path);
  });
}

Strings Watcher::changes() {
  Strings changed;
  for (auto& [path, state] : states_) {
    const std::string before = std::exchange(state, state_of(path));
    if (before != state) changed.push_back(path);
  }
  return changed;
}

}  // namespace glyphcc::lsp
