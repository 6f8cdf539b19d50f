// Lets a profiler show a source that was compiled from memory.
#pragma once

#include "options/flags.h"

namespace glyphcc {

/// Line tables name a source, and a profiler opens that name. For a source that is in no file, this gives the
/// path of a copy in the cache. It is empty without `-lineinfo`, or another name would change the meaning.
std::string path_for_profilers(const std::string& name, std::string_view bytes, const Flags& flags);

}  // namespace glyphcc
