// Which names the toolkit's headers may ask for, in any branch. It must be known before NVRTC runs.
#pragma once

#include <unordered_set>

#include "unit/unit.h"

namespace glyphcc {

/// The names under which `files` include the toolkit's headers and the stand-ins; sorted.
Strings external_names(const auto& files) {
  Strings names;
  for (const File& file : files) {
    for (const Include& include : file.lexed.includes) {
      if (include.target == Include::external) names.push_back(include.name);
    }
    for (const Choice& choice : file.choices) {
      if (choice.header.target == Include::external) names.push_back(choice.header.name);
    }
  }
  sort_unique(names);
  return names;
}

class ToolkitWalk {
 public:
  explicit ToolkitWalk(Strings folders) : folders_(std::move(folders)) {}

  /// Follows `names` and all that they include. Gives the names that those headers ask the search path for,
  /// but for any that it has given before, and for those by which one stand-in includes another.
  Strings follow(Strings names);

  /// Whether one of the headers lets macros name another, which may then be any.
  [[nodiscard]] bool has_computed_include() const { return has_computed_include_; }

 private:
  Strings folders_;
  std::unordered_set<std::string> followed_, read_, searched_;
  bool has_computed_include_ = false;
};

}  // namespace glyphcc
