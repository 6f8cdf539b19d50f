// Which standard header declares a name, from Clang's table.
#include "explain/parse/standard_names.h"

#include <clang/Tooling/Inclusions/StandardLibrary.h>

namespace glyphcc {

std::string standard_header_of(std::string_view scope, std::string_view name) {
  namespace stdlib = clang::tooling::stdlib;
  const auto symbol = stdlib::Symbol::named(scope, name, scope.empty() ? stdlib::Lang::C : stdlib::Lang::CXX);
  const auto header = symbol ? symbol->header() : std::nullopt;
  return header ? header->name().trim("<>").str() : "";
}

}  // namespace glyphcc
