// An index of a text's lines, for converting between offsets and line and column numbers.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>

#include "text/offsets.h"

namespace glyphcc {

/// The lines of a text with LF line ends, which must outlive this. Lines count from 1.
///
/// `Offset` says whether the text is one that the user wrote or one that glyphcc made.
template <TextOffset Offset>
class Lines {
 public:
  explicit Lines(std::string_view text);

  [[nodiscard]] uint32_t count() const { return starts_.size(); }
  [[nodiscard]] uint32_t line_of(Offset offset) const;
  [[nodiscard]] Offset start(uint32_t line) const { return starts_[line - 1]; }

  /// The offset of the line's newline, or of the end of the text.
  [[nodiscard]] Offset end(uint32_t line) const {
    return line < count() ? starts_[line] - 1 : end_of<Offset>(text_);
  }

  /// The line without its newline.
  [[nodiscard]] std::string_view text(uint32_t line) const {
    return TextRange<Offset>{start(line), end(line)}.in(text_);
  }

  /// A column past the end of the line gives that end.
  [[nodiscard]] Offset offset(uint32_t line, ByteColumn column) const {
    return start(line) + std::min(column.value(), end(line) - start(line));
  }

  /// The part of `range` that lies on its first line, with `file` as both of the place's files.
  [[nodiscard]] Place place(std::string_view file, SourceRange range) const
    requires std::same_as<Offset, SourceOffset>;

 private:
  /// A character's start within a long line. Counting goes on from it, and not from the start of the line.
  struct Milestone {
    Offset offset;
    Utf16Column column;
  };
  [[nodiscard]] Utf16Column utf16_column(uint32_t line, ByteColumn column) const;

  std::string_view text_;
  std::vector<Offset> starts_;
  std::vector<Milestone> milestones_;  ///< Only for the text that the user wrote.
};

using SourceLines = Lines<SourceOffset>;
using OutputLines = Lines<OutputOffset>;

}  // namespace glyphcc
