// The places where a string holds names, which must be mangled as the code's are.
#pragma once

#include <cstdint>
#include <string_view>

namespace glyphcc {

bool is_asm_keyword(std::string_view word);

/// Whether `word` may stand between `asm` and its parenthesis.
bool is_asm_qualifier(std::string_view word);

/// Whether `word` starts a GNU attribute list.
bool is_attribute_keyword(std::string_view word);

/// Whether the string of the attribute `word` names a symbol, as that of `alias` does.
bool names_a_symbol(std::string_view word);

/// Follows a sequence of tokens with no directives in it.
class NameStrings {
 public:
  /// Takes the next token's spelling. Tells whether it stands directly within the parentheses of `asm`,
  /// `_Pragma` or such an attribute.
  bool take(std::string_view token);

 private:
  enum class After : uint8_t { other, names, attribute_keyword, square_bracket };
  After after_ = After::other;
  uint32_t depth_ = 0;
  uint32_t names_depth_ = 0;      ///< 0 outside such parentheses.
  uint32_t attribute_depth_ = 0;  ///< That of the names in an attribute list, or 0 outside one.
};

}  // namespace glyphcc
