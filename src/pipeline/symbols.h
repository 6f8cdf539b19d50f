// The names by which a host program finds what an image holds.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <glyphcc/resources.h>

#include "compilers/request.h"

namespace glyphcc {

struct MappedSymbol {
  enum class Kind { kernel, variable, expression };
  Kind kind = Kind::kernel;
  std::string name;    ///< As the user writes it: `θstep`, `物理::θ<float>`; for C++, without the parameters.
  std::string symbol;  ///< What the driver is asked for.
  std::map<std::string, Resources> resources;  ///< A kernel's, by real architecture, if they are known.
};

/// `MappedSymbol::name` for a symbol.
std::string users_name(const std::string& symbol, const NameTable& names);

/// Gives the kernels among `symbols` the figures that a compiler's log has for them.
void add_resources(std::vector<MappedSymbol>& symbols, std::string_view log);

/// The kernels, variables and name expressions of an accepted reply. LTO-IR gives only the last.
std::vector<MappedSymbol> map_symbols(const Reply& reply, const Strings& name_expressions,
                                      const NameTable& names);

/// How a cubin spells the names with C linkage.
enum class SymbolSpelling { mangled, original };

/// The value of `--symbols`.
Result<SymbolSpelling> symbol_spelling_of(const Arguments& arguments);

/// `reply` with each C-linkage name in its cubin and in its lowered names as `respell` gives it.
Result<Reply> with_original_symbols(Reply reply, const std::function<std::string(std::string_view)>& respell);

}  // namespace glyphcc
