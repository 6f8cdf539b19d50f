// Reads and writes fatbins, NVIDIA's containers of device code for several architectures.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/archs.h>

namespace glyphcc {

/// A cubin, PTX or LTO-IR, as `arch.kind` says. It borrows its bytes.
struct FatbinImage {
  Arch arch;
  std::string_view bytes;

  // Of one that has been read.
  const char* fatbin = nullptr;  ///< Where its fatbin starts.
  enum class Compression : uint8_t { none, lz4, zstd } compression = Compression::none;
  uint64_t full_size = 0;  ///< If it is compressed.
};

/// The bytes of a compressed image; empty if they are damaged.
std::string decompressed(const FatbinImage& image);

/// Packs the images, in order, as `fatbinary -64 --compress=false` does, except that PTX keeps its comments
/// and spaces. PTX may end in a NUL. An image that is not of its stated kind is an error, and so is none.
Result<std::string> make_fatbin(std::span<const FatbinImage> images);

bool has_fatbin_magic(std::string_view bytes);
bool is_ltoir(std::string_view bytes);

/// The images of one fatbin, or of several in a row as a linker leaves them. Their bytes are as stored:
/// padded, and perhaps compressed. Entries of other kinds are passed over.
Result<std::vector<FatbinImage>> read_fatbins(std::string_view bytes);

}  // namespace glyphcc
