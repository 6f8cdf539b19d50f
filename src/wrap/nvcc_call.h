#pragma once

#include "options/flags.h"

namespace glyphcc::wrap {

/// What a survey needs of nvcc's command line.
struct NvccCall {
  Strings sources;
  Flags flags;
  bool has_objects = false;
  bool shows_source_in_ptx = false;
};

/// `words` have no response files.
NvccCall parse_nvcc_call(const Strings& words);

bool is_source_in_ptx(std::string_view word);

}  // namespace glyphcc::wrap
