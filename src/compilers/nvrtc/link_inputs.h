// What nvJitLink can link.
#pragma once

#include "compilers/request.h"

namespace glyphcc {

/// Whether a link for `target` can use code that was compiled for `code`.
bool can_link(const Arch& code, const Arch& target);

/// The architecture to link for, if the inputs allow it. nvJitLink trusts its inputs, and it takes the first
/// of two definitions without failing.
Result<Arch> check_link_inputs(const std::vector<NamedText>& inputs, const Target& wanted,
                               const Strings& ascii_names);

/// The architecture of PTX, a cubin or LTO-IR, if it is whole and is for `stated`.
Result<Target> check_image(const std::string& image, const Target& stated);

}  // namespace glyphcc
