// The user's headers that take the place of the toolkit's, for the toolkit's other headers too. A project may
// carry its own CUB or libcu++, and two versions of those must not mix.
#pragma once

#include "unit/loader.h"

namespace glyphcc {

/// Loads each header of the user's that the toolkit's would find, and adds it to `Unit::overrides`.
void load_overrides(Loader& loader);

}  // namespace glyphcc
