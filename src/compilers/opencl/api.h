// The machine's OpenCL loader, and its platforms.
#pragma once

#include "compilers/opencl/binding.h"
#include "os/shared_library.h"

namespace glyphcc::opencl {

class Api : public Binding {
 public:
  struct Platform {
    Object id;
    std::vector<Object> devices;
  };

  /// Opens the loader and lists the platforms, once for the process: loaders do not expect two threads to.
  static const Result<Api>& get();

  std::vector<Platform> platforms;

 private:
  explicit Api(SharedLibrary library)
      : Binding([library](const char* name) { return library.find<void>(name); }) {}
  static Result<Api> load(const std::string& loader);
};

/// The items of a list that `separator` parts.
std::vector<std::string> items(std::string_view list, char separator);

}  // namespace glyphcc::opencl
