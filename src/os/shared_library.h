// Loads shared libraries at run time, and finds those that the process has loaded already.
#pragma once

#include <string>

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc {

/// A library opened at run time, and never closed: compilers do not survive being unloaded.
///
/// LLVM's `DynamicLibrary` is not used because it makes the symbols global, which would let one
/// NVRTC bind to another.
class SharedLibrary {
 public:
  /// `name` is a path, or a name for the system's search.
  static Result<SharedLibrary> open(const std::string& name);

  /// The function `name` as a `Function*`, or null.
  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

  /// The file that the loader chose.
  [[nodiscard]] std::string path() const;

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  [[nodiscard]] void* address(const char* name) const;
  void* handle_;
};

/// The paths of the libraries that glyphcc's host has loaded by itself, and whose file names start so.
Strings hosts_libraries(std::string_view prefix);

/// The executable or shared library that holds glyphcc's own code.
std::string own_binary();

}  // namespace glyphcc
