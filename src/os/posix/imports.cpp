// An ELF object calls each import through a slot in its own table, which the loader fills and we overwrite.
#include "os/imports.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/strings.h"

namespace glyphcc {
namespace {

template <class T>
T* at(uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): ELF holds addresses so.
}

using Segments = std::span<const ElfW(Phdr)>;

bool lies_in(const dl_phdr_info& object, ElfW(Word) type, uintptr_t address) {
  return std::ranges::any_of(Segments(object.dlpi_phdr, object.dlpi_phnum), [&](const ElfW(Phdr) & segment) {
    return segment.p_type == type && address - (object.dlpi_addr + segment.p_vaddr) < segment.p_memsz;
  });
}

/// The value of an entry of the object's dynamic section, or 0.
uintptr_t dynamic_value(const dl_phdr_info& object, ElfW(Sxword) tag) {
  for (const ElfW(Phdr) & segment : Segments(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const auto* entry = at<ElfW(Dyn)>(object.dlpi_addr + segment.p_vaddr); entry->d_tag != DT_NULL;
         ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
  }
  return 0;
}

/// The object that has `address` in it; one with no segments if there is none.
dl_phdr_info object_at(const void* address) {
  dl_phdr_info found{.dlpi_addr = reinterpret_cast<uintptr_t>(address)};
  const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* data) {
    auto& wanted = *static_cast<dl_phdr_info*>(data);
    if (!lies_in(*object, PT_LOAD, wanted.dlpi_addr)) return 0;
    wanted = {object->dlpi_addr, object->dlpi_name, object->dlpi_phdr, object->dlpi_phnum};
    return 1;
  };
  dl_iterate_phdr(visit, &found);
  return found;
}

std::vector<uintptr_t> slots_of(const dl_phdr_info& object, std::string_view wanted) {
  const uintptr_t relocations = dynamic_value(object, DT_JMPREL);
  if (!lies_in(object, PT_LOAD, relocations)) return {};  // The loader has added the base, as a rule.
  const auto* symbols = at<const ElfW(Sym)>(dynamic_value(object, DT_SYMTAB));
  const auto* names = at<const char>(dynamic_value(object, DT_STRTAB));
  const size_t count = dynamic_value(object, DT_PLTRELSZ) / sizeof(ElfW(Rela));
  std::vector<uintptr_t> slots;
  for (const ElfW(Rela) & relocation : std::span(at<const ElfW(Rela)>(relocations), count)) {
    if (is_listed(names + symbols[ELF64_R_SYM(relocation.r_info)].st_name, wanted))
      slots.push_back(object.dlpi_addr + relocation.r_offset);
  }
  return slots;
}

thread_local void* hinted_address = nullptr;
thread_local size_t hinted_size = 0;

void* map_with_hint(void* address, size_t size, int protection, int flags, int file, off_t offset) {
  const bool is_meant = !address && size == hinted_size && (flags & MAP_ANONYMOUS) != 0;
  return mmap(is_meant ? hinted_address : address, size, protection, flags, file, offset);
}

}  // namespace

void Import::redirect(void* replacement) const {
  const dl_phdr_info object = object_at(library);
  const auto page_size = static_cast<uintptr_t>(getpagesize());
  for (const uintptr_t slot : slots_of(object, names)) {
    const uintptr_t page = slot & ~(page_size - 1);
    const bool is_read_only = lies_in(object, PT_GNU_RELRO, page + page_size - 1);
    if (is_read_only && mprotect(at<void>(page), page_size, PROT_READ | PROT_WRITE) != 0) continue;
    *at<void*>(slot) = replacement;
    if (is_read_only) mprotect(at<void>(page), page_size, PROT_READ);
  }
}

bool Import::leads_to(const void* function) const {
  const std::vector<uintptr_t> slots = slots_of(object_at(library), names);
  return !slots.empty() &&
         std::ranges::all_of(slots, [&](uintptr_t slot) { return *at<void*>(slot) == function; });
}

bool is_mapped(void* address) { return msync(address, 1, MS_ASYNC) == 0; }

MappingHint::MappingHint(void* address, size_t size) {
  hinted_address = address;
  hinted_size = size;
}

MappingHint::~MappingHint() { hinted_address = nullptr; }

void* MappingHint::replacement() { return reinterpret_cast<void*>(&map_with_hint); }

}  // namespace glyphcc
