#include "driver/symbols.h"

#include <cstdlib>

#include <llvm/Demangle/Demangle.h>

#include "binary/symbols.h"

namespace glyphcc {

std::string users_name(const std::string& symbol, const NameTable& names) {
  char* plain = symbol.starts_with("_Z") ? llvm::itaniumDemangle(symbol, /*ParseParams=*/false) : nullptr;
  std::string name = names.restore(plain ? plain : symbol);
  std::free(plain);
  return name;
}

std::vector<MappedSymbol> map_symbols(const Job& job, const Outcome& outcome) {
  using enum MappedSymbol::Kind;
  const NameTable& names = outcome.prepared.unit.names;
  std::vector<MappedSymbol> mapped;
  if (const auto symbols = job.format == Format::ptx || job.format == Format::cubin
                               ? read_symbols(outcome.reply.image)
                               : Error{}) {
    for (const std::string& symbol : symbols->kernels)
      mapped.push_back({kernel, users_name(symbol, names), symbol});
    for (const std::string& symbol : symbols->variables)
      mapped.push_back({variable, users_name(symbol, names), symbol});
  }
  for (const std::string& symbol : outcome.reply.kernels)
    mapped.push_back({kernel, names.restore_name(symbol), symbol});
  for (size_t i = 0; i < outcome.reply.lowered_names.size(); ++i) {
    mapped.push_back({expression, job.flags.name_expressions[i], outcome.reply.lowered_names[i]});
  }
  return mapped;
}

Result<> restore_symbols(Outcome& outcome) {
  const NameTable& names = outcome.prepared.unit.names;
  if (names.characters.empty()) return {};
  auto cubin = rename_symbols(std::move(outcome.reply.image),
                              [&](std::string_view name) { return names.restore_name(name); });
  if (!cubin) return cubin.error();
  outcome.reply.image = std::move(*cubin);
  for (std::string& lowered : outcome.reply.lowered_names) {
    if (!lowered.starts_with("_Z")) lowered = names.restore_name(lowered);
  }
  return {};
}

}  // namespace glyphcc
