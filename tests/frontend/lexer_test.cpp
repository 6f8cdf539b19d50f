#include "kit/kit.h"
#include "properties/lexical.h"
#include "source/tokens.h"
#include "text/unicode.h"

namespace glyphcc::test {
namespace {

TEST(Lexer, ItsShortcutAgreesWithClangOnEveryCharacter) {
  std::string text;
  for (char32_t c = 1; c <= 0x10FFFF; ++c) {
    if (c >= 0x80 && !continues_name(c) && c % 251 != 0 && !is_odd_space(c)) continue;
    std::string character;
    append_utf8(character, c >= 0xD800 && c <= 0xDFFF ? U'x' : c);
    text += replace_all("@ a@ @a 1@ (@) + @.@\n", "@", character);
  }
  EXPECT_EQ(find_shortcut_fault(text, {.trigraphs = false}), "");
}

TEST(Lexer, ItsShortcutAgreesWithClangOnEveryShortText) {
  const auto pieces = split("a|R|L|θ|−|1|e|.|'|\"|\\|\n| |?\?/|/|*|+|=|<|:|%|#|(|[|;|\xCE", '|');
  for (size_t code = 0; code < pieces.size() * pieces.size() * pieces.size() * pieces.size(); ++code) {
    std::string text;
    for (size_t rest = code, left = 4; left > 0; --left, rest /= pieces.size())
      text += pieces[rest % pieces.size()];
    ASSERT_EQ(find_shortcut_fault(text + "\nb ", {.trigraphs = true}), "") << text;
  }
}

}  // namespace
}  // namespace glyphcc::test
