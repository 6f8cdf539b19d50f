// What the options of a call of NVRTC mean for its precompiled headers.
#pragma once

#include <string>
#include <vector>

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc {

/// A `-D` that would mean the same as a `#define` below the headers, if those never look at its name.
struct MovableMacro {
  std::string name;
  std::string value;
  size_t option = 0;  ///< Its index among the options.
};

struct CallOptions {
  Strings folders;
  Strings forced_includes;
  std::vector<MovableMacro> movable;

  /// All the others that the headers may depend on, in order.
  Strings fixed;
};

/// With a precompiled header, NVRTC spells an enumerator among a template's arguments in another way.
constexpr std::string_view keeps_type_names =
    "that would change the names of types under -G, in LTO-IR and in OptiX IR";

/// An error says why no header may be precompiled under these options.
Result<CallOptions> read_call_options(const Strings& options);

}  // namespace glyphcc
