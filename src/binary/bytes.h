// What the readers of binary formats share: a bounds check, and the error for a damaged file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <glyphcc/result.h>

namespace glyphcc {

/// The `size` bytes at `offset`, if all of them are there. Both numbers may come from a hostile file.
inline std::optional<std::string_view> slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  return bytes.substr(offset, size);
}

/// The error for a file that starts as a `format` ("fatbin") and does not go on as one.
inline Error damaged(std::string_view format, std::string_view fault) {
  return Error{"truncated or damaged " + std::string(format) + ": " + std::string(fault)};
}

}  // namespace glyphcc
