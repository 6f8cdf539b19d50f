// Random programs. Each line is grown from a list of bytes that make its choices, and a list that is
// shorter or smaller makes a simpler line. So RapidCheck shrinks a program by shrinking plain numbers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "unit/assemble.h"

namespace glyphcc::test {

using Genes = std::vector<std::vector<uint8_t>>;

class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  /// Below `count`; 0 once the bytes are used up.
  size_t below(size_t count) { return at_ < bytes_.size() ? bytes_[at_++] % count : 0; }
  bool one_in(size_t count) { return below(count) == count - 1; }
  std::string among(std::initializer_list<std::string_view> options) {
    return std::string(options.begin()[below(options.size())]);
  }

 private:
  std::span<const uint8_t> bytes_;
  size_t at_ = 0;
};

/// A name in NFC, from any of several scripts and planes; one in a few is ASCII.
std::string random_name(Choices& choices);

/// A string literal with this prefix, raw or not, full of what is hard to escape.
std::string random_string(Choices& choices, std::string_view prefix);
std::string random_comment(Choices& choices);

struct Program {
  std::vector<NamedText> files;  ///< The main file, and perhaps a header with macros.
  bool trigraphs = false;

  [[nodiscard]] std::string shown() const;
};

/// Tokens and directives that need not parse. The preprocessor refuses about one in three.
Program random_tokens(const Genes& genes);

/// A kernel that stores the address of each string that its macros make.
Program random_kernel(const Genes& genes);

}  // namespace glyphcc::test
