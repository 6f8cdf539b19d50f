// Which lines of a document have been edited, and where the others have moved.
#pragma once

#include "explain/parse/request.h"
#include "tools/lsp/document.h"

namespace glyphcc::lsp {

/// How two versions of a text differ: one stretch of lines has taken the place of another. Lines count from
/// 1, as in a `Place`. Both texts must outlive it.
class LineDiff {
 public:
  LineDiff(const Text& before, const Text& after);

  struct Moved {
    uint32_t line = 0;
    bool is_same =
        true;  ///< Otherwise the line was edited, and `line` is only near to what has become of it.
  };
  [[nodiscard]] Moved move(uint32_t old_line) const;

  /// Whether a line of the new text lies in the stretch.
  [[nodiscard]] bool has_changed(uint32_t new_line) const {
    return first_ <= new_line && new_line < new_end_;
  }
  [[nodiscard]] Change change() const;

 private:
  [[nodiscard]] std::optional<uint32_t> find_same(uint32_t old_line) const;

  const Text& before_;
  const Text& after_;
  uint32_t first_ = 1, old_end_, new_end_;
};

}  // namespace glyphcc::lsp
