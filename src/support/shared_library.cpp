#include "support/shared_library.h"

#include <dlfcn.h>
#include <link.h>

#include "support/paths.h"

namespace glyphcc {

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
  void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (!handle) return Error{dlerror()};
  return SharedLibrary(handle);
}

void* SharedLibrary::address(const char* name) const { return dlsym(handle_, name); }

std::string SharedLibrary::path() const {
  link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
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
