// Changes what one loaded library calls, and leaves all others as they are.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <string_view>

namespace glyphcc {

/// One function that a library takes from another.
struct Import {
  const void* library;     ///< Any address in it.
  std::string_view names;  ///< Those under which it may ask for the function, with blanks between them.

  /// Makes the library call `replacement` from now on, which must never be unloaded.
  void redirect(void* replacement) const;

  /// Whether the library has the import, and each call of it goes to `function`.
  [[nodiscard]] bool leads_to(const void* function) const;
};

/// Whether this process has memory at `address`, the start of a page.
bool is_mapped(void* address);

/// A replacement for `mmap`. While a `MappingHint` lives, its thread's anonymous mappings of that size get
/// that address, unless it is in use.
struct MappingHint {
  MappingHint(void* address, size_t size);
  MappingHint(const MappingHint&) = delete;
  MappingHint& operator=(const MappingHint&) = delete;
  ~MappingHint();

  static void* replacement();
};

}  // namespace glyphcc
