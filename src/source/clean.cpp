// The scan that lets a file skip the lexer.
#include <algorithm>

#include "source/normalize.h"
#include "source/tokens.h"

namespace glyphcc {

bool is_clean(std::string_view bytes) {
  // Blocks with no early exit are what the compiler vectorizes.
  constexpr size_t block = 4096;
  for (size_t begin = 0; begin < bytes.size(); begin += block) {
    const size_t end = std::min(begin + block, bytes.size());
    uint8_t odd = 0;
    for (size_t i = begin; i < end; ++i) {
      const auto c = static_cast<int8_t>(bytes[i]);
      odd |= static_cast<uint8_t>(c <= 0) | static_cast<uint8_t>(c == '\r') | static_cast<uint8_t>(c == 0x1A);
    }
    if (odd != 0) return false;
  }
  for (size_t at = bytes.find('\\'); at != std::string_view::npos; at = bytes.find('\\', at + 1)) {
    // Splices may come between a backslash and its letter, or within what follows.
    std::string next;
    for (size_t i = at;
         i < bytes.size() && next.size() < 128 && (next.size() < 2 || contains("uUN", next.substr(1, 1)));) {
      const size_t splice = i == at ? 0 : splice_length(bytes.substr(i));
      if (splice == 0) next += bytes[i];
      i += std::max<size_t>(splice, 1);
    }
    if (char32_t c = 0; read_ucn(next, c) != 0) return false;
  }
  return true;
}

}  // namespace glyphcc
