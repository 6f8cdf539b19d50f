// Loads libraries with `dlopen`, and finds those that are loaded.
#include "os/shared_library.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "os/fork_safe.h"
#include "os/paths.h"

namespace glyphcc {
namespace {

/// The libraries that glyphcc was the first to load.
struct OwnLibraries : Strings {};

/// Never destroyed, since other threads may be compiling at exit.
auto& own_libraries = *new ForkSafe<OwnLibraries>;

void note_own(const std::string& path) {
  own_libraries.with([&](Strings& all) {
    if (std::ranges::count(all, path) == 0) all.push_back(path);
  });
}

}  // namespace

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
  constexpr int mode = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
  if (void* loaded = dlopen(name.c_str(), mode | RTLD_NOLOAD)) return SharedLibrary(loaded);
  note_own(name);  // Beforehand too, since another thread may look meanwhile.
  void* handle = dlopen(name.c_str(), mode);
  if (!handle) return Error{dlerror()};
  note_own(SharedLibrary(handle).path());
  return SharedLibrary(handle);
}

void* SharedLibrary::address(const char* name) const { return dlsym(handle_, name); }

std::string SharedLibrary::path() const {
  link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

Strings hosts_libraries(std::string_view prefix) {
  Strings paths;
  const auto add = [](dl_phdr_info* object, size_t /*size*/, void* list) {
    static_cast<Strings*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  own_libraries.with([&](const Strings& own) {
    dl_iterate_phdr(add, &paths);  // A fork within this would leave the loader's own lock held.
    std::erase_if(paths, [&](const std::string& path) {
      return !file_name(path).starts_with(prefix) || std::ranges::count(own, path) != 0;
    });
  });
  return paths;
}

std::string own_binary() {
  static const char anchor = 0;
  Dl_info info;
  void* map = nullptr;
  const bool known = dladdr1(&anchor, &info, &map, RTLD_DL_LINKMAP) != 0;
  const std::string name = known ? static_cast<link_map*>(map)->l_name : "";
  return name.empty() ? own_executable() : real_path(name);
}

}  // namespace glyphcc
