// Keeps the toolkit's headers precompiled while the user edits the header that includes them.
#pragma once

#include <optional>

#include "compilers/request.h"

namespace glyphcc {

/// `request`, with the `#include <…>` lines that open its first header from memory also in front of that
/// header, where they can be precompiled without it. Nothing if there are none.
///
/// Those headers are then included twice. That is harmless only if they are the toolkit's, so `request` must
/// have all of the user's in memory and in quotes, as `assemble` makes it.
std::optional<CompileRequest> with_includes_hoisted(CompileRequest request);

}  // namespace glyphcc
