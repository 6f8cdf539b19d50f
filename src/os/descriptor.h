// An open file of glyphcc's that lives in another's program.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <cstdint>
#include <utility>

namespace glyphcc {

/// Owns a descriptor. A program may close those that it does not know, as a daemon does, and then use their
/// numbers again. Such a number is never written to or closed.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number), file_(file_of(number)) {}
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)), file_(std::move(other.file_)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(file_, other.file_);
    return *this;
  }
  ~Descriptor();

  /// -1 unless it still stands for the same file.
  [[nodiscard]] int number() const { return file_of(number_) == file_ ? number_ : -1; }

 private:
  using Identity = std::pair<uint64_t, uint64_t>;
  static Identity file_of(int number);

  int number_;
  Identity file_;
};

}  // namespace glyphcc
