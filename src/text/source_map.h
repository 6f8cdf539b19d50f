#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glyphcc {

/// A byte offset into a file's decoded text: UTF-8 with LF line ends and no byte-order mark.
using SourceOffset = uint32_t;

/// A byte offset into rewritten text. It is a type of its own so that the two cannot be mixed.
enum class OutputOffset : uint32_t {};

struct SourceRange {
  SourceOffset begin = 0;
  SourceOffset end = 0;

  [[nodiscard]] bool contains(SourceOffset offset) const { return begin <= offset && offset < end; }
  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const SourceRange&) const = default;
};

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
    OutputOffset begin{};
    OutputOffset end{};
  };
  std::string text;
  std::vector<Edit> edits;

  /// An offset inside a rewritten token maps to the start of that token.
  [[nodiscard]] SourceOffset to_source(OutputOffset offset) const;

  /// Likewise, the other way.
  [[nodiscard]] OutputOffset to_output(SourceOffset offset) const;
};

/// Builds a `Rewritten` from edits that come in order.
class Rewriter {
 public:
  /// Without `keep_map` the result has only its text, which saves 16 bytes an edit.
  explicit Rewriter(std::string_view source, bool keep_map = true, size_t expected_size = 0);

  void replace(SourceRange range, std::string_view text);

  /// The end of the last edit.
  [[nodiscard]] SourceOffset cursor() const { return cursor_; }
  Rewritten finish() &&;

 private:
  std::string_view source_;
  bool keep_map_;
  SourceOffset cursor_ = 0;
  size_t size_ = 0;  ///< How much of the text is written.
  Rewritten out_;
};

/// `source` with the edits of `base` and also `more`, in any order. Where two overlap, the one that
/// starts first wins, then the longer, then the one from `more`.
Rewritten rewrite(std::string_view source, const Rewritten& base, const std::vector<Replacement>& more);

}  // namespace glyphcc
