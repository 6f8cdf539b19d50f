// Finds where the user has declared a kernel that a compiler knows only by its symbol.
#include "explain/kernel_places.h"

#include "text/unicode.h"

namespace glyphcc {

std::string_view unqualified(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name.substr(name.find_last_of(": ") + 1);
}

KernelPlaces::KernelPlaces(const Unit& unit) {
  const auto add = [&](std::string_view name, Position position) {
    by_name_.try_emplace(is_ascii(name) ? std::string(name) : to_nfc(name), position);
  };
  for (const FileIndex index : unit.files.indices()) {
    const File& file = unit.files[index];
    const Code code(file.text);
    const auto add_declared = [&](const KernelDeclaration& one) {
      add(concat(one.scope, one.name.in(file.text)), {index, one.name.begin});
    };
    for (const KernelDeclaration& one : find_kernels(code)) {
      if (!file.is_live(one.name.begin)) continue;
      kernels_.push_back({index, one});
      if (one.has_body) add_declared(one);
    }
    for (const KernelDeclaration& one : find_constant_arrays(code)) add_declared(one);
  }
  for (const auto& [file, one] : kernels_) add(one.name.in(unit.files[file].text), {file, one.name.begin});
  for (const FileIndex index : unit.files.indices()) {
    for_each_name(unit.files[index].text,
                  [&](std::string_view word, SourceRange range) { add(word, {index, range.begin}); });
  }
}

std::optional<Position> KernelPlaces::find(std::string_view name) const {
  const std::string qualified = replace_all(name.substr(0, name.find('<')), "(anonymous namespace)::", "");
  auto found = by_name_.find(qualified.substr(qualified.rfind(' ') + 1));
  if (found == by_name_.end()) found = by_name_.find(unqualified(name));
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace glyphcc
