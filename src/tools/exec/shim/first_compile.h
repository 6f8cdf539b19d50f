// Guesses whether a program's first compile will miss the cache.
#pragma once

#include "tools/exec/protocol.h"

namespace glyphcc::exec {

/// Whether this is the first compile of the process, and of a source that no earlier process has started
/// with. It then has no stored result, and NVRTC may as well work while the helper starts. A wrong answer
/// costs only time.
bool is_first_and_new(const Input& input);

}  // namespace glyphcc::exec
