// Applies edits to a text, and maps offsets between the original and the result.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/offsets.h"

namespace glyphcc {

struct Replacement {
  SourceRange range;
  std::string text;
};

/// Rewritten text, and the way back to the text that the user wrote.
///
/// Most of a file is copied, so the map holds only the edits, in order.
struct Rewritten {
  struct Edit {
    SourceRange source;
    OutputRange output;
  };
  std::string text;
  std::vector<Edit> edits;

  /// An offset inside a rewritten token maps to the start of that token.
  [[nodiscard]] SourceOffset to_source(OutputOffset offset) const;

  /// An offset inside a token that was rewritten maps to the start of its new spelling.
  [[nodiscard]] OutputOffset to_output(SourceOffset offset) const;
};

/// Whether a `Rewritten` gets its edits. They take 16 bytes each, and without them it can only be printed:
/// no offset can be mapped, and it cannot be rewritten further.
enum class Mapping : uint8_t { keep, drop };

/// Builds a `Rewritten` from edits that come in order.
class Rewriter {
 public:
  explicit Rewriter(std::string_view source, Mapping mapping = Mapping::keep, size_t expected_size = 0);

  void replace(SourceRange range, std::string_view text);

  /// The end of the last edit.
  [[nodiscard]] SourceOffset cursor() const { return cursor_; }
  Rewritten finish() &&;

 private:
  std::string_view source_;
  Mapping mapping_;
  SourceOffset cursor_;
  size_t size_ = 0;  ///< How much of the text is written.
  Rewritten out_;
};

/// `source` with the edits of `base` and also `more`, in any order. Where two overlap, the one that
/// starts first wins, then the longer, then the one from `more`.
Rewritten rewrite(std::string_view source, const Rewritten& base, const std::vector<Replacement>& more);

}  // namespace glyphcc
