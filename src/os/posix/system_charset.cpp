// Decodes with the C library's iconv.
#include "os/system_charset.h"

// This names the C library's. conda puts that of GNU libiconv beside LLVM's headers.
#include <netinet/../iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>

namespace glyphcc {

std::optional<std::string> through_iconv(std::string bytes, const std::string& charset) {
  iconv_t converter = iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text;
  char* source = bytes.data();
  size_t left = bytes.size();
  for (bool is_done = false; !is_done;) {
    is_done = left == 0;  // One more call brings out a character that was waiting for an accent.
    std::array<char, 4096> buffer{};
    char* end = buffer.data();
    size_t room = buffer.size();
    const bool is_stuck =
        iconv(converter, is_done ? nullptr : &source, &left, &end, &room) == SIZE_MAX && errno != E2BIG;
    text.append(buffer.data(), end);
    if (!is_stuck || left == 0) continue;
    text += '\xFF';
    ++source;
    --left;
  }
  iconv_close(converter);
  return text;
}

}  // namespace glyphcc
