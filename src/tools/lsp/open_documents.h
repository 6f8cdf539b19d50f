// The documents that are open in the editor, whose text takes the place of the files on disk.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "base/strings.h"
#include "tools/lsp/document.h"

namespace glyphcc::lsp {

/// The newest version of each open document, by its real path. Any thread may use it. A check looks up only
/// what it reads, so its cost does not grow with the number of other documents.
class OpenDocuments {
 public:
  void put(const std::string& real_path, DocumentPtr document);
  void remove(const std::string& real_path, const std::string& uri);

  /// Null if the file is not open. If it is open under several paths, `preferred` is taken if it is among
  /// them.
  [[nodiscard]] DocumentPtr find(const std::string& real_path, std::string_view preferred = {}) const;
  [[nodiscard]] Strings paths() const;
  [[nodiscard]] size_t count() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::map<std::string, DocumentPtr>> documents_;  ///< By real path, and then by URI.
};

}  // namespace glyphcc::lsp
