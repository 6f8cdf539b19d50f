// Tells which names a precompiled header may depend on.
#pragma once

#include <string>
#include <string_view>

#include <llvm/Support/MemoryBuffer.h>

#include "base/strings.h"

namespace glyphcc {

/// One of NVRTC's precompiled headers.
///
/// It is a copy of the front end's memory. So it has the name of each header that was read, and each name
/// that was looked up, also one made by `##`. NVIDIA does not promise that; `self_test.h` checks it. Other
/// bytes may look like such a string, which only makes glyphcc more careful.
class PchFile {
 public:
  /// A file that cannot be read is empty.
  explicit PchFile(const std::string& path);

  [[nodiscard]] size_t size() const { return bytes_.size(); }
  [[nodiscard]] uint64_t checksum() const;

  /// Those of `words` that are among its strings.
  [[nodiscard]] Strings holds(const Strings& words) const;

 private:
  std::unique_ptr<llvm::MemoryBuffer> buffer_;
  std::string_view bytes_;
};

}  // namespace glyphcc
