// Headers that exist only in memory, as files that a compiler can include.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compilers/request.h"
#include "os/scratch.h"

namespace glyphcc {

/// Puts `headers` into `folder`, for a compiler that is to find them through `-I`. A file that is right
/// already is left as it is, and a name that leads out of the folder is skipped.
Result<> write_headers(const std::vector<NamedText>& headers, const std::string& folder);

/// A scratch folder with these headers, unless there are none.
class HeaderFolder {
 public:
  explicit HeaderFolder(const std::vector<NamedText>& headers);

  /// Empty if there is none.
  [[nodiscard]] std::string path() const { return scratch_ ? scratch_->path() : ""; }

  Result<> written;

 private:
  std::optional<ScratchFolder> scratch_;
};

}  // namespace glyphcc
