// The part of OpenCL 1.2 that glyphcc calls. Declaring it here keeps OpenCL out of the build. The
// shim of `exec` uses it too, so it needs no library.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace glyphcc::opencl {

/// A platform, device, context or program.
using Object = struct OpaqueObject*;

enum Code : int32_t {
  success = 0,
  compiler_not_available = -3,
  build_failure = -11,
  compile_failure = -15,
  linker_not_available = -16,
  link_failure = -17,
  invalid_value = -30,
  invalid_build_options = -43,
  invalid_compiler_options = -66,
  invalid_linker_options = -67,
};

enum Query : uint32_t {
  platform_profile = 0x0900,
  platform_version = 0x0901,
  platform_name = 0x0902,
  platform_vendor = 0x0903,
  platform_extensions = 0x0904,
  device_type = 0x1000,
  device_name = 0x102B,
  device_vendor = 0x102C,
  driver_version = 0x102D,
  device_extensions = 0x1030,
  device_built_in_kernels = 0x103F,
  program_devices = 0x1163,
  program_source = 0x1164,
  program_binary_sizes = 0x1165,
  program_binaries = 0x1166,
  program_kernel_names = 0x1168,
  program_build_options = 0x1182,
  program_build_log = 0x1183,
  program_binary_type = 0x1184,
  kernel_function_name = 0x1190,
  kernel_program = 0x1194,
  kernel_arg_type_name = 0x1198,
  kernel_arg_name = 0x119A,
};

class Binding {
 public:
  /// `find` gives the loader's function of a name.
  explicit Binding(std::function<void*(const char*)> find) : find_(std::move(find)) {}

  /// The arguments must have the C function's own types.
  template <class Returned = Code, class... Arguments>
  Returned call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Returned (*)(Arguments...)>(find_(name))(arguments...);
  }

  /// The answer of a `clGet...Info` function whose first arguments are `subject`; empty if there is none.
  template <class... Subject>
  std::string text(const char* function, Subject... subject) const {
    size_t size = 0;
    call(function, subject..., size_t{0}, nullptr, &size);
    std::string answer(size, '\0');
    if (size != 0) call(function, subject..., size, answer.data(), nullptr);
    return answer.substr(0, answer.find('\0'));
  }

 private:
  std::function<void*(const char*)> find_;
};

}  // namespace glyphcc::opencl
