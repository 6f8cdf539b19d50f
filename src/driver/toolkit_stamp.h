#pragma once

#include <string>

#include "cache/store.h"
#include "driver/pipeline.h"

namespace glyphcc {

/// Changes with each of the toolkit's headers that the unit may read, and when any header comes or goes.
/// Finding out which those are takes longer than a cache hit may, so the list is kept in `memory`.
std::string toolkit_stamp(const Prepared& prepared, const Store& memory);

}  // namespace glyphcc
