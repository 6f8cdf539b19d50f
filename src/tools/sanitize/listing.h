// The walk over a source tree that decides what its sanitized copy will hold.
#pragma once

#include <string>
#include <vector>

#include "tools/sanitize/manifest.h"

namespace glyphcc {

struct TreeEntry {
  std::string path;  ///< Within the tree.
  Manifest::Entry::Kind kind = Manifest::Entry::Kind::file;
  unsigned permissions = 0;
  std::string target;  ///< Of a link.
};

/// All that a copy of `source` has, each folder before its contents. Both arguments are real paths.
///
/// A link within the tree stays a link, so that `#pragma once` still sees one file. A link out of it is
/// followed, unless it leads back to where it came from. `output`, any other sanitized tree, devices and the
/// folders of version control are left out. A folder that cannot be read is added to `problems`.
std::vector<TreeEntry> list_tree(const std::string& source, const std::string& output, Strings& problems);

}  // namespace glyphcc
