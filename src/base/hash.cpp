// The digest that keys and manifests are made of.
#include "base/hash.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

namespace glyphcc {

std::string digest(std::string_view bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<digest_size / 2>(llvm::arrayRefFromStringRef(bytes)),
                     /*LowerCase=*/true);
}

}  // namespace glyphcc
