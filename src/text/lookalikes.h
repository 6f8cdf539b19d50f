// Detects text that misleads the eye: look-alike punctuation, confusable names and bidirectional controls.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glyphcc {

struct Lookalike {
  std::string ascii;
  bool certain = false;  ///< Whether nothing else can have been meant, so that `--fix` may apply it.
};

/// The ASCII operator, quote, punctuation or digit that `c` was probably meant to be.
std::optional<Lookalike> lookalike(char32_t c);

/// The UTS #39 skeleton: two names that look the same have the same one.
std::string skeleton(std::string_view name);

bool mixes_scripts(std::string_view name);

/// Whether two different names with one skeleton deserve a warning: `scаle` beside `scale` and
/// `µ` beside `μ` do, `ρ` beside `p` does not.
bool is_confusing_pair(std::string_view first, std::string_view second);

/// The bidirectional controls in `text` that are still open at the end of their line or of the text,
/// as offsets; only the first of each line.
std::vector<size_t> unpaired_bidi_controls(std::string_view text);

}  // namespace glyphcc
