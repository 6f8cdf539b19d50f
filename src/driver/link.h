#pragma once

#include <glyphcc/module.h>

#include "driver/executor.h"

namespace glyphcc {

struct LinkJob {
  std::vector<NamedText> inputs;  ///< Relocatable PTX, cubins and LTO-IR, and archives; or OpenCL objects.
  std::string target;             ///< If empty, the newest architecture among the inputs.
  Flags flags;
  bool original_symbols = false;
  std::vector<Symbol> expressions;  ///< Those of the inputs, to be handed on.
  Strings ascii_names;              ///< Likewise.
};

/// Links for one target. The library's `link` and the command line both come through here.
Build run_link(LinkJob job, Executor& executor);

/// Whether a link for `target` can use code that was compiled for `code`.
bool can_link(const Arch& code, const Arch& target);

/// A build of a finished image, with the symbols that it holds. `executor` loads an OpenCL binary.
Build adopt_binary(std::string bytes, const std::string& target, const Limits& limits, Executor& executor);

}  // namespace glyphcc
