#include "unit/toolkit_walk.h"

#include "os/files.h"
#include "os/paths.h"
#include "text/decode.h"
#include "unit/stand_ins.h"

namespace glyphcc {

Strings ToolkitWalk::follow(Strings names) {
  Strings searched;
  // `folder` is that of the header, or empty for a stand-in.
  const auto scan = [&](const std::string& text, const std::string& folder) {
    for (const Include& include : normalize(text, {.mapping = Mapping::drop}).includes) {
      if (include.reach == Reach::never) continue;
      has_computed_include_ |= include.name.empty() && !include.is_test();
      if (include.name.empty()) continue;
      const std::string beside = include.angled || folder.empty() ? "" : join_path(folder, include.name);
      const bool has_neighbour = !beside.empty() && is_file(beside);
      if (!include.is_test()) names.push_back(has_neighbour ? real_path(beside) : include.name);
      if (has_neighbour || (folder.empty() && find_stand_in(include.name))) continue;
      if (searched_.insert(include.name).second) searched.push_back(include.name);
    }
  };
  while (!names.empty()) {
    const std::string name = std::move(names.back());
    names.pop_back();
    if (!followed_.insert(name).second) continue;
    if (const EmbeddedFile* stand_in = find_stand_in(name)) scan(std::string(stand_in->text), {});
    for (const std::string& folder : folders_) {
      const std::string path = join_path(folder, name);
      if (!read_.insert(path).second || !is_file(path)) continue;
      if (const auto text = read_text(path, {})) scan(*text, parent_path(path));
    }
  }
  return searched;
}

}  // namespace glyphcc
