// PTX and LTO-IR cannot hold a name such as θstep, so what is made from them has _u03B8step. When the
// CUDA driver does not find a name that is not ASCII, it is asked again for the mangled one.
#include "tools/exec/audit/stubs.h"

namespace glyphcc::exec {
namespace {

constexpr int cuda_success = 0;
constexpr int cuda_unsupported_ptx_version = 222;
constexpr int cuda_not_found = 500;

using NameBuffer = std::array<char, 16384>;

/// As `escape_name` does. False if there is nothing to mangle, or it is not UTF-8 or does not fit.
bool mangle(const char* name, NameBuffer& out) {
  constexpr size_t longest_escape = 10;
  const auto* in = reinterpret_cast<const unsigned char*>(name);
  size_t size = 0;
  bool changed = false;
  while (*in != 0) {
    if (size + longest_escape >= out.size() || (*in & 0xC0) == 0x80) return false;
    const int trailing = *in < 0x80 ? 0 : *in < 0xE0 ? 1 : *in < 0xF0 ? 2 : 3;
    if (trailing == 0) {
      out[size++] = static_cast<char>(*in++);
      continue;
    }
    uint32_t c = *in++ & (0x3F >> trailing);
    for (int i = 0; i < trailing; ++i) {
      if ((*in & 0xC0) != 0x80) return false;
      c = c << 6 | (*in++ & 0x3F);
    }
    out[size++] = '_';
    out[size++] = c > 0xFFFF ? 'U' : 'u';
    for (int shift = c > 0xFFFF ? 28 : 12; shift >= 0; shift -= 4)
      out[size++] = "0123456789ABCDEF"[(c >> shift) & 15];
    changed = true;
  }
  out[size] = '\0';
  return changed;
}

// Not inlined, so that a lookup that succeeds needs no more stack than it did.
[[gnu::noinline]] uintptr_t look_up_mangled(const Binding& binding, Words words, size_t name_index) {
  NameBuffer mangled;
  if (!mangle(static_cast<const char*>(words[name_index]), mangled)) return cuda_not_found;
  words[name_index] = mangled.data();
  return call_with(binding.real, words);
}

template <size_t NameIndex>
uintptr_t look_up(const Binding& binding, const Words& words) {
  const uintptr_t result = call_with(binding.real, words);
  const bool missed = static_cast<int>(result) == cuda_not_found && words[NameIndex];
  return missed ? look_up_mangled(binding, words, NameIndex) : result;
}

uintptr_t look_up_kernel(const Binding& binding, const Words& words) {
  const uintptr_t result = look_up<2>(binding, words);
  if (static_cast<int>(result) == cuda_not_found && words[2]) report_to_shim(binding, words);
  return result;
}

uintptr_t load(const Binding& binding, const Words& words) {
  const uintptr_t result = call_with(binding.real, words);
  if (static_cast<int>(result) == cuda_unsupported_ptx_version) report_to_shim(binding, words);
  return result;
}

/// The CUDA runtime and the Python bindings get their functions from here, not from the loader.
uintptr_t get_proc_address(const Binding& binding, const Words& words) {
  const uintptr_t result = call_with(binding.real, words);
  auto** function = static_cast<void**>(words[1]);
  if (static_cast<int>(result) == cuda_success && words[0] && function && *function)
    *function = wrap_driver_function(*binding.library, static_cast<const char*>(words[0]), *function);
  return result;
}

struct Wrapped {
  const char* name;
  Handler* handler;
};

constexpr Wrapped wrapped[] = {
    {"cuGetProcAddress", get_proc_address},
    {"cuModuleGetFunction", look_up_kernel},
    {"cuModuleGetGlobal", look_up<3>},
    {"cuLibraryGetKernel", look_up_kernel},
    {"cuLibraryGetGlobal", look_up<3>},
    {"cuLibraryGetManaged", look_up<3>},
    {"cuModuleLoadData", load},
    {"cuModuleLoadDataEx", load},
    {"cuLibraryLoadData", load},
    {"cuLinkAddData", load},
};

}  // namespace

void* wrap_driver_function(Library& library, const char* name, void* real) {
  for (const Wrapped& one : wrapped) {
    const char* version = after_prefix(name, one.name);
    if (version && (*version == '\0' || same_text(version, "_v2")))
      return stub_for({&library, one.name, real, one.handler});
  }
  return real;
}

}  // namespace glyphcc::exec
