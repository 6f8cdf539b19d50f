// Makes a `Product` from code that is compiled already, by linking it or by taking it as it is.
#pragma once

#include "pipeline/product.h"

namespace glyphcc {

struct LinkJob {
  std::vector<NamedText> inputs;  ///< Relocatable PTX, cubins and LTO-IR, and archives; or OpenCL objects.
  Target target;                  ///< The usual one is the newest architecture among the inputs.
  Flags flags;
  SymbolSpelling spelling = SymbolSpelling::mangled;
  std::vector<Symbol> expressions;  ///< Those of the inputs, to be handed on.
  Strings ascii_names;              ///< Likewise.
};

/// Links for one target. The library's `link` and the command line both come through here.
Product run_link(const LinkJob& job, Executor& executor);

/// The product that a finished image is, with the symbols that it holds. `executor` loads an OpenCL binary.
Product adopt_binary(const std::string& bytes, const Target& target, const Limits& limits,
                     Executor& executor);

}  // namespace glyphcc
