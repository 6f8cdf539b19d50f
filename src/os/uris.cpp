// Paths as `file:` URIs.
#include "os/uris.h"

#include <llvm/ADT/StringRef.h>

#include "os/paths.h"

namespace glyphcc {

std::string without_detours(const std::string& path) {
  if (!contains(path, "/../")) return path;
  return path.starts_with('/') ? real_path(path) : relative_path(real_path(path), real_path("."));
}

std::string to_uri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    uri += (is_word(c) && c != '$') || contains("/-.~", {&c, 1}) ? std::string(1, c)
                                                                 : '%' + hex(static_cast<uint8_t>(c), 2);
  }
  return uri;
}

std::string from_uri(std::string_view uri) {
  consume(uri, "file://");
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    unsigned byte = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         !llvm::StringRef(uri.substr(at + 1, 2)).getAsInteger(16, byte);
    path += escaped ? static_cast<char>(byte) : uri[at];
    if (escaped) at += 2;
  }
  return path;
}

}  // namespace glyphcc
