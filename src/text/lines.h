#pragma once

#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>

#include "text/source_map.h"

namespace glyphcc {

/// The lines of a text with LF line ends, which must outlive this. Lines count from 1.
class Lines {
 public:
  explicit Lines(std::string_view text);

  [[nodiscard]] uint32_t count() const { return starts_.size(); }
  [[nodiscard]] uint32_t line_of(uint32_t offset) const;
  [[nodiscard]] uint32_t start(uint32_t line) const { return starts_[line - 1]; }

  /// Without its line end.
  [[nodiscard]] std::string_view text(uint32_t line) const;

  /// The part of `range` that lies on its first line, with `file` as both of the place's files.
  [[nodiscard]] Place place(std::string_view file, SourceRange range) const;

 private:
  std::string_view text_;
  std::vector<uint32_t> starts_;
};

}  // namespace glyphcc
