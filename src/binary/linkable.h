// Checks an input of a device link before nvJitLink is given it.
#pragma once

#include <string_view>
#include <vector>

#include <glyphcc/archs.h>

namespace glyphcc {

/// The architectures of the code that a linker can use in PTX, a cubin or an archive of nvcc's objects. Code
/// that was compiled without `-rdc` is an error, since nvJitLink would leave it out and say nothing.
Result<std::vector<Arch>> linkable_archs(std::string_view bytes);

}  // namespace glyphcc
