// Reads the sections and symbols of an ELF file, which may be damaged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <glyphcc/result.h>

namespace glyphcc {

/// A name in an ELF string table, and where the file refers to it.
struct ElfName {
  uint32_t table = 0;   ///< The index of the string table's section.
  uint32_t offset = 0;  ///< Of the name, in that table.
  size_t field = 0;     ///< The place in the file of the 32-bit field that holds `offset`.
};

struct ElfSection {
  ElfName name;
  uint32_t type = 0;
  uint64_t flags = 0;
  uint64_t address = 0;
  uint32_t link = 0;
  std::string_view bytes;  ///< Empty for a section that takes no room in the file.
};

struct ElfSymbol {
  ElfName name;
  uint8_t type = 0;
  uint8_t other = 0;
  uint16_t section = 0;  ///< As in the file: it may be a special index, or out of range.
  uint8_t binding = 0;
};

/// A checked view of a little-endian ELF file, for the host or for the GPU. It borrows the file's bytes.
///
/// Every section lies within the file, and every `ElfName` that it hands out can be read.
struct Elf {
  static bool has_magic(std::string_view bytes) { return bytes.starts_with("\177ELF"); }
  static Result<Elf> read(std::string_view bytes);

  [[nodiscard]] std::string_view text(const ElfName& name) const;
  /// The first section of that name, or null.
  [[nodiscard]] const ElfSection* find(std::string_view name) const;
  /// Whether the section has that name. The time taken does not depend on the file.
  [[nodiscard]] bool is_named(const ElfSection& section, std::string_view name) const;
  /// The entries of a section that is laid out as a symbol table.
  [[nodiscard]] Result<std::vector<ElfSymbol>> symbols(const ElfSection& table) const;

  std::string_view bytes;
  bool is_64_bit = true;
  uint8_t abi_version = 0;
  uint16_t type = 0;
  uint16_t machine = 0;
  uint32_t flags = 0;
  std::vector<ElfSection> sections;
};

}  // namespace glyphcc
