// Where the cache is, by the environment.
#include "os/cache_folder.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include "os/paths.h"

namespace glyphcc {

std::string default_cache_dir() {
  if (std::string chosen = environment("GLYPHCC_CACHE_DIR"); !chosen.empty()) return chosen;
  llvm::SmallString<128> base;
  return llvm::sys::path::cache_directory(base) ? join_path(base.str(), "glyphcc") : "";
}

}  // namespace glyphcc
