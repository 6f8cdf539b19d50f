#pragma once

#include <glyphcc/module.h>

#include "driver/internals.h"
#include "driver/symbols.h"

namespace glyphcc {

/// All of this is saved; see saved_module.cpp before changing it.
struct Build::State {
  std::string target;
  Status status = Status::ok;
  std::vector<Diagnostic> diagnostics;
  Strings options;
  std::string log;
  std::string image;
  std::vector<Symbol> kernels, variables, expressions;
  Strings ascii_names;  ///< As in `NameTable`, so that a link does not take them for mangled ones.

  void add(const std::vector<MappedSymbol>& symbols);
  [[nodiscard]] std::vector<MappedSymbol> symbols() const;
  void fail(const Error& error);
};

inline Build make_build(BuildState state) { return Internals::make<Build>(std::move(state)); }

/// `Build::symbol`, as a pointer into the build.
Result<const Symbol*> find_symbol(const Build& build, std::string_view name);

}  // namespace glyphcc
