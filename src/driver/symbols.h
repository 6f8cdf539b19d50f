#pragma once

#include <string>
#include <vector>

#include "driver/pipeline.h"

namespace glyphcc {

struct MappedSymbol {
  enum class Kind { kernel, variable, expression };
  Kind kind = Kind::kernel;
  std::string name;    ///< As the user writes it: `θstep`, `物理::θ<float>`; for C++, without the parameters.
  std::string symbol;  ///< What the driver is asked for.
};

/// `MappedSymbol::name` for a symbol.
std::string users_name(const std::string& symbol, const NameTable& names);

/// The kernels, variables and name expressions of a successful job. LTO-IR gives only the last.
std::vector<MappedSymbol> map_symbols(const Job& job, const Outcome& outcome);

/// Rewrites the C-linkage names in a successful job's cubin, and in its lowered names, to the user's.
Result<> restore_symbols(Outcome& outcome);

}  // namespace glyphcc
