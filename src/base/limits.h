// Limits on the size and depth of the input, and on the time and memory of a compile.
#pragma once

#include <cstdint>

namespace glyphcc {

/// Input past one of these is refused. docs/source.md names the option for each.
struct Limits {
  uint64_t file_size = uint64_t{64} << 20;
  uint32_t include_depth = 200;
  uint32_t bracket_depth = 2000;
  uint32_t identifier_length = 4096;
  double seconds = 600;
  bool is_time_chosen = false;  ///< By the user. Otherwise a command may have a default of its own.
  uint64_t memory = uint64_t{8} << 30;
};

}  // namespace glyphcc
