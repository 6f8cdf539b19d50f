// The default location of the cache on disk.
#pragma once

#include <string>

namespace glyphcc {

/// `GLYPHCC_CACHE_DIR`, else `glyphcc` in the user's cache folder; empty if there is no home.
std::string default_cache_dir();

}  // namespace glyphcc
