// Each string is rewritten where it starts, because NVIDIA's own sections (.nv.prototype) also point into
// the string tables, and the driver finds a kernel's sections by their names.
//
// ELF lets one name be the tail of another, as `step` is of `.text.step`. Such a name moves with that tail.

#include <map>
#include <utility>

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/Endian.h>

#include "binary/bytes.h"
#include "binary/cubin.h"
#include "binary/symbols.h"

namespace glyphcc {
namespace {

using Restore = std::function<std::string(std::string_view)>;

/// From sm_100, a cubin has a second form of its code, with this type for its symbol table.
constexpr uint32_t second_symbol_table = llvm::ELF::SHT_LOPROC + 0x85;

/// Applies `rename` to what lies between the separators.
template <class Rename>
std::string rename_parts(std::string_view text, char separator, const Rename& rename) {
  std::string out;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    out.append(rename(text.substr(0, end))).push_back(separator);
  }
  return out.append(rename(text));
}

std::string renamed(std::string_view text, const Restore& restore) {
  const auto restore_c_name = [&](std::string_view name) {
    return name.empty() || name.starts_with("_Z") ? std::string(name) : restore(name);
  };
  return rename_parts(text, '.', [&](std::string_view part) {
    // `$` joins a kernel's name to those of its local symbols, but nvcc also allows it within a name.
    if (part.starts_with('$')) return rename_parts(part, '$', restore_c_name);
    return restore_c_name(part);
  });
}

/// Every name of a section or a symbol, by the place of its text in the file.
Result<std::multimap<size_t, ElfName>> names_by_place(const Elf& cubin) {
  std::multimap<size_t, ElfName> names;
  const auto add = [&](const ElfName& name) {
    names.emplace(cubin.sections[name.table].bytes.data() - cubin.bytes.data() + name.offset, name);
  };
  for (const ElfSection& section : cubin.sections) {
    add(section.name);
    if (section.type != llvm::ELF::SHT_SYMTAB && section.type != second_symbol_table) continue;
    const auto symbols = cubin.symbols(section);
    if (!symbols) return symbols.error();
    for (const ElfSymbol& symbol : *symbols) add(symbol.name);
    if (names.size() > cubin.bytes.size()) return damaged("cubin", "its symbol tables overlap");
  }
  return names;
}

Error cannot_share(const std::string& tail, const std::string& whole) {
  return Error{"cannot rename '" + tail + "' and '" + whole + "', which share their bytes in the cubin"};
}

/// Writes to `out`, a copy of the cubin, the new form of the string `text`, and moves the names in its tail.
Result<> rename_string(const Elf& cubin, std::string_view text, const std::multimap<size_t, ElfName>& names,
                       const Restore& restore, std::string& out) {
  const std::string new_text = renamed(text, restore);
  if (new_text.size() > text.size()) {
    return Error{"cannot rename a symbol to the longer '" + new_text + "' in place"};
  }
  const size_t start = text.data() - cubin.bytes.data();
  const auto last = names.lower_bound(start + text.size());
  for (auto tail = names.upper_bound(start); tail != last; ++tail) {
    const auto& [place, name] = *tail;
    const std::string new_tail = renamed(text.substr(place - start), restore);
    if (!new_text.ends_with(new_tail)) {
      return cannot_share(new_tail, new_text);
    }
    const size_t new_place = start + new_text.size() - new_tail.size();
    llvm::support::endian::write32le(&out[name.field], name.offset + new_place - place);
  }
  out.replace(start, text.size(), new_text + std::string(text.size() - new_text.size(), '\0'));
  return {};
}

}  // namespace

Result<std::string> rename_symbols(std::string cubin, const Restore& restore) {
  const std::string original = cubin;
  const auto file = read_cubin(original);
  if (!file) return file.error();
  const auto names = names_by_place(*file);
  if (!names) return names.error();
  for (const ElfSection& table : file->sections) {
    if (table.type != llvm::ELF::SHT_STRTAB) continue;
    std::string_view rest = table.bytes;
    for (size_t end; (end = rest.find('\0')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
      if (end == 0) continue;
      const auto done = rename_string(*file, rest.substr(0, end), *names, restore, cubin);
      if (!done) return done.error();
    }
  }
  return cubin;
}

}  // namespace glyphcc
