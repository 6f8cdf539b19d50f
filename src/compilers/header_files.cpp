// Writes headers from memory to a folder, for a compiler that must find them on disk.
#include "compilers/header_files.h"

#include "os/files.h"
#include "os/paths.h"

namespace glyphcc {

Result<> write_headers(const std::vector<NamedText>& headers, const std::string& folder) {
  for (const auto& [name, text] : headers) {
    const std::string path = join_path(folder, name);
    if (!is_within(absolute_path(path), absolute_path(folder))) continue;
    if (const auto there = read_file(path); there && *there == text) continue;
    const auto made = create_folders(parent_path(path));
    if (const auto written = made ? write_file(path, text) : made; !written) return written;
  }
  return {};
}

HeaderFolder::HeaderFolder(const std::vector<NamedText>& headers) {
  if (headers.empty()) return;
  auto folder = ScratchFolder::create();
  written = folder ? write_headers(headers, scratch_.emplace(std::move(*folder)).path()) : folder.error();
}

}  // namespace glyphcc
