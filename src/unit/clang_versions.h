// All that differs between Clang 19 and 22.
#pragma once

#include <clang/Basic/Version.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>

#if __has_include(<clang/Basic/OffloadArch.h>)
#include <clang/Basic/OffloadArch.h>
#else
#include <clang/Basic/Cuda.h>
#endif

namespace glyphcc {

/// Up to 20, Clang puts off the correction of a name in an expression. With corrections off, it then never
/// asks an external source.
constexpr bool clang_asks_for_corrections = CLANG_VERSION_MAJOR >= 21;

/// What `Sema::addExternalSource` takes.
template <class Source>
auto as_external_source(const llvm::IntrusiveRefCntPtr<Source>& source) {
  if constexpr (CLANG_VERSION_MAJOR >= 22) {
    return source;
  } else {
    return source.get();
  }
}

/// Spares the chosen functions CUDA's checks at the end of the unit. Only time is lost where Clang keeps
/// their list to itself.
void drop_deferred_checks(auto& sema, const auto& is_chosen) {
  if constexpr (requires { sema.DeclsToCheckForDeferredDiags; })
    sema.DeclsToCheckForDeferredDiags.remove_if(is_chosen);
}

}  // namespace glyphcc
