// The patterns, plain or with regular expressions, that `glyphcc verify` seeks in messages and in PTX.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <glyphcc/result.h>

namespace llvm {
class Regex;
}

namespace glyphcc {

/// The text between an expectation's braces. It matches any part of a message.
class Pattern {
 public:
  /// With `has_regex`, what stands between inner `{{` and `}}` is a POSIX extended regular expression.
  static Result<Pattern> create(std::string_view text, bool has_regex);

  [[nodiscard]] bool matches(std::string_view subject) const { return count(subject, 1) != 0; }

  /// The matches that do not overlap, up to `most`.
  [[nodiscard]] size_t count(std::string_view subject, size_t most = SIZE_MAX) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const llvm::Regex> regex_;
};

/// `text` with one space for each run of blanks, so that no pattern depends on how PTX is laid out.
std::string squeeze_blanks(std::string_view text);

}  // namespace glyphcc
