// Where Clang's preprocessor and the compiler's may disagree on which code is active.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "unit/unit.h"

namespace glyphcc {

/// The parts of a unit that the compiler may read although Clang has not, or the reverse: the disputed
/// conditionals, and the headers that only those include or that a computed include may choose.
class DisputedText {
 public:
  /// Each conditional is given by its two ends. The files have their `dead` ranges and their `choices`.
  DisputedText(const LoadedFiles& files, const std::vector<std::pair<Position, Position>>& conditionals);

  [[nodiscard]] bool empty() const { return depths_.empty() && std::ranges::count(is_whole_, 1) == 0; }
  [[nodiscard]] bool has(Position at) const;

  /// Whether the compiler may read a header once more than Clang has, with other macros in force.
  [[nodiscard]] bool may_be_read_again(FileIndex header) const { return read_again_.contains(header); }

  /// The macros that those headers define or undefine, sorted.
  [[nodiscard]] Strings macros_of_headers(const LoadedFiles& files) const;

 private:
  std::map<Position, int> depths_;  ///< How many disputed conditionals are open from each place on.
  PerFile<uint8_t> is_whole_;
  std::set<FileIndex> read_again_;
};

}  // namespace glyphcc
