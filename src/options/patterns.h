// The patterns of `.glyphcc.yaml`, which mean what they mean in `.gitignore`.
#pragma once

#include "base/strings.h"

namespace glyphcc {

/// Whether a `.gitignore` in `folder` with these lines would leave out the file at `path`.
bool matches_patterns(std::string_view path, std::string_view folder, const Strings& patterns);

}  // namespace glyphcc
