// What the audit module does as a process starts, done in one that is running, for Python's `enable`.
//
// By then a framework has looked up its compiler's functions, and keeps their addresses in its own libraries:
// in a GOT, or in variables that `dlsym` has filled. Each such word is given the stub that `exec` would have
// handed out. The compiler's code and symbols are left alone, so the rest of the process is not affected.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <list>
#include <map>
#include <span>
#include <vector>

#include "base/strings.h"
#include "os/fork_safe.h"
#include "tools/exec/audit/stubs.h"

namespace glyphcc::exec {
namespace {

struct Object {
  std::string path;
  ElfW(Addr) base;
  std::span<const ElfW(Phdr)> segments;
};

std::vector<Object> loaded_objects() {
  std::vector<Object> objects;
  const auto add = [](dl_phdr_info* one, size_t /*size*/, void* list) {
    static_cast<std::vector<Object>*>(list)->push_back(
        {one->dlpi_name, one->dlpi_addr, {one->dlpi_phdr, one->dlpi_phnum}});
    return 0;
  };
  dl_iterate_phdr(add, &objects);
  return objects;
}

struct Replacement {
  void* word;
  bool creates_program;  ///< The shim passes on every call about a program that it has not seen created.
};
using Replacements = std::map<void*, Replacement>;

/// Never destroyed, since other threads may be compiling at exit.
auto& libraries = *new ForkSafe<std::list<Library>>;

/// Under `exec`, a library's symbols name the audit module's stubs.
bool is_own_function(const link_map& object, void* function) {
  Dl_info info;
  void* owner = nullptr;
  return dladdr1(function, &info, &owner, RTLD_DL_LINKMAP) != 0 && owner == &object;
}

/// The stubs for the functions of the compilers and the driver that are loaded. Those then stay loaded.
Replacements stubs_by_function(std::list<Library>& known) {
  Replacements stubs;
  for (const Object& one : loaded_objects()) {
    // The handle of a library is its link map.
    auto* object = static_cast<link_map*>(dlopen(one.path.c_str(), RTLD_LAZY | RTLD_NOLOAD));
    Wrap* wrap = object ? wrapper_for(*object) : nullptr;
    if (object && !wrap) dlclose(object);
    if (!wrap) continue;
    auto library = std::ranges::find(known, object, &Library::object);
    if (library == known.end()) (library = known.emplace(known.end()))->describe(*object, LM_ID_BASE);
    const SymbolTable& table = library->original;
    for (size_t index = 0; index < table.count; ++index) {
      void* real = table.function(index);
      const std::string_view name = table.name(index);
      void* stub = real && is_own_function(*object, real) ? wrap(*library, table.name(index), real) : real;
      const bool creates = name == "nvrtcCreateProgram" || name == "clCreateProgramWithSource";
      if (stub != real || (real && creates)) stubs[real] = {stub, creates};
    }
  }
  return stubs;
}

/// The pages that the loader has made read-only after it had filled them.
std::span<char> protected_pages(const Object& object) {
  const auto segment = std::ranges::find(object.segments, PT_GNU_RELRO, &ElfW(Phdr)::p_type);
  if (segment == object.segments.end()) return {};
  const auto page_at = [](ElfW(Addr) address) {
    return std::bit_cast<char*>(address - address % getpagesize());
  };
  const ElfW(Addr) start = object.base + segment->p_vaddr;
  return {page_at(start), page_at(start + segment->p_memsz)};
}

/// Gives whether one of the words was of a function that creates a program.
bool replace_words(const Object& object, const Replacements& replacements) {
  const std::span<char> pages = protected_pages(object);
  if (!pages.empty() && mprotect(pages.data(), pages.size(), PROT_READ | PROT_WRITE) != 0) return false;
  bool creates_programs = false;
  for (const ElfW(Phdr) & segment : object.segments) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const ElfW(Addr) start = object.base + segment.p_vaddr;
    for (auto at = start + -start % sizeof(void*); at + sizeof(void*) <= start + segment.p_memsz;
         at += sizeof(void*)) {
      const std::atomic_ref word(*std::bit_cast<void**>(at));
      void* before = word.load(std::memory_order_relaxed);
      const auto found = replacements.find(before);
      if (found != replacements.end() && word.compare_exchange_strong(before, found->second.word))
        creates_programs |= found->second.creates_program;
    }
  }
  if (!pages.empty()) mprotect(pages.data(), pages.size(), PROT_READ);
  return creates_programs;
}

bool replace_words_below(std::string_view folder, const Replacements& replacements) {
  bool creates_programs = false;
  for (const Object& object : loaded_objects()) {
    if (object.path.starts_with(concat(folder, '/'))) creates_programs |= replace_words(object, replacements);
  }
  return creates_programs;
}

/// From each stub that creates a program back to its function.
Replacements way_back(const Replacements& stubs) {
  Replacements functions;
  for (const auto& [real, stub] : stubs) {
    if (stub.creates_program) functions[stub.word] = {real, true};
  }
  return functions;
}

}  // namespace

/// Puts the shim behind the libraries that were loaded from below `folder`. Gives whether they use a
/// compiler.
extern "C" [[gnu::visibility("default")]] bool glyphcc_attach(const char* folder) {
  return libraries.with(
      [&](std::list<Library>& known) { return replace_words_below(folder, stubs_by_function(known)); });
}

/// Their new programs then go straight to the compiler. Those that exist keep working.
extern "C" [[gnu::visibility("default")]] void glyphcc_detach(const char* folder) {
  libraries.with(
      [&](std::list<Library>& known) { replace_words_below(folder, way_back(stubs_by_function(known))); });
}

}  // namespace glyphcc::exec
