// Searches the bytes of a precompiled header for the names that it has looked up.
#include "compilers/nvrtc/header_cache/pch_file.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>

#include <llvm/Support/xxhash.h>

namespace glyphcc {
namespace {

/// Each string starts at a multiple of this, and ends with a NUL.
constexpr size_t alignment = 8;

std::string_view string_at(std::string_view bytes, size_t at, size_t longest) {
  return {&bytes[at], strnlen(&bytes[at], std::min(longest + 1, bytes.size() - at))};
}

}  // namespace

PchFile::PchFile(const std::string& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) return;
  buffer_ = std::move(*buffer);
  bytes_ = buffer_->getBuffer();
}

// BLAKE3 would take half as long as the compile that reads the file.
uint64_t PchFile::checksum() const { return llvm::xxh3_64bits(llvm::StringRef(bytes_)); }

Strings PchFile::holds(const Strings& words) const {
  std::unordered_set<std::string_view> wanted(words.begin(), words.end());
  const auto first_two = [](const char* text) {
    uint16_t two = 0;
    std::memcpy(&two, text, sizeof two);
    return two;
  };
  std::array<bool, size_t{1} << 16> starts{};
  size_t longest = 0;
  for (const std::string& word : words) {
    starts[first_two(word.c_str())] = true;
    longest = std::max(longest, word.size());
  }
  Strings held;
  for (size_t at = 0; at + 1 < bytes_.size() && !wanted.empty(); at += alignment) {
    if (!starts[first_two(&bytes_[at])]) continue;
    if (const auto word = wanted.extract(string_at(bytes_, at, longest))) held.emplace_back(word.value());
  }
  return held;
}

}  // namespace glyphcc
