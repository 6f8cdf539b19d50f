// Recognizes a cubin, the ELF file of an NVIDIA GPU's machine code, and tells its architecture.
#pragma once

#include <string_view>

#include <glyphcc/archs.h>

#include "binary/elf.h"

namespace glyphcc {

/// Whether the file is for an NVIDIA GPU, not for the host.
bool is_cubin(const Elf& file);

/// As `Elf::read`, but anything other than a cubin is an error.
Result<Elf> read_cubin(std::string_view bytes);

/// The architecture that a cubin was compiled for.
Result<Arch> cubin_arch(const Elf& cubin);

/// The attributes by which the driver judges where a cubin can run; empty in older cubins.
std::string_view compatibility_attributes(const Elf& cubin);

}  // namespace glyphcc
