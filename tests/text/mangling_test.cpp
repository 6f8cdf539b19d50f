#include "text/mangling.h"

#include "kit/kit.h"
#include "text/lookalikes.h"
#include "text/unicode.h"

namespace glyphcc::test {
namespace {

TEST(Mangle, FollowsTheRule) {
  EXPECT_EQ(*mangle("θmax"), "_u03B8max");
  EXPECT_EQ(*mangle("𝑥"), "_U0001D465");
  EXPECT_EQ(*mangle("θmax", Style::ucn), "\\u03B8max");
  EXPECT_EQ(*mangle("物理::θ<float>"), "_u7269_u7406::_u03B8<float>");
  EXPECT_EQ(*mangle("e\u0301"), "_u00E9");
  EXPECT_THAT(mangle("a−b").error().message, HasSubstr("U+2212"));
}

TEST(Demangle, RestoresNamesAndSymbols) {
  EXPECT_EQ(demangle("at _u03B8max, \\u03b8 and _Z6_u03C8f"), "at θmax, θ and ψ(float)");
  EXPECT_EQ(demangle("_u0041 _u03b8 _u2212 _U000003B8 _Zebra"), "_u0041 _u03b8 _u2212 _U000003B8 _Zebra");
}

TEST(NameTable, RestoresOnlyWhatTheUnitSpells) {
  NameTable names;
  for (const char* name : {"θ", "x_u03B8"}) names.add(name);
  names.finish();
  EXPECT_EQ(names.restore("d_u03B8 cvt_u1024 x_u03B8"), "dθ cvt_u1024 x_u03B8");
}

TEST(Names, AreThoseOfUnicode15AndTheMathematicalProfile) {
  for (const char32_t c : std::u32string(U"θ密∂∇∞𝑥𝛁")) EXPECT_TRUE(starts_name(c)) << describe(c);
  for (const char32_t c : std::u32string(U"²₀⁻\u0301"))
    EXPECT_TRUE(continues_name(c) && !starts_name(c)) << describe(c);
  for (const char32_t c : std::u32string(U"−×°′😀\u200B\u200D\u30FB\U0002EBF0"))
    EXPECT_FALSE(continues_name(c)) << describe(c);
}

TEST(Printable, ShowsWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("θ\x1B[0m\u202E\xFF"), "θ<U+001B>[0m<U+202E><FF>");
}

TEST(Bidi, OnlyOpenControlsAreUnpaired) {
  EXPECT_THAT(unpaired_bidi_controls("\u202Ba\u202C \u2067\u202Eb\u2069 \u202C"), IsEmpty());
  EXPECT_THAT(unpaired_bidi_controls("a\u2066b\u202C\n\u2069"),
              ElementsAre(1));  // NOLINT(misc-misleading-bidirectional)
}

}  // namespace
}  // namespace glyphcc::test
