#include "source/normalize.h"

#include "kit/kit.h"

namespace glyphcc::test {
namespace {

using namespace std::string_literals;

std::string ascii(const std::string& text) { return normalize(text, {}).output.text; }

TEST(Normalize, EverySpellingIsOneName) {
  EXPECT_EQ(ascii(R"(θ \u03b8 \U000003B8 \u{3b8} \N{GREEK SMALL LETTER THETA})"),
            "_u03B8 _u03B8 _u03B8 _u03B8 _u03B8");
}

TEST(Normalize, ASplicedNameKeepsItsLines) { EXPECT_EQ(ascii("θ\\\nmax;"), "_u03B8max\\\n;"); }

TEST(Normalize, AMangledSuffixMakesNoExponent) { EXPECT_EQ(ascii("1_ξ+2"), "1__u03BE +2"); }

TEST(Normalize, NarrowLiteralsGetOctalAndOthersCharacterNames) {
  EXPECT_EQ(ascii(R"("θ1", "\u03b8", "\\u03b8", u8"θ", L'θ')"),
            R"("\316\2701", "\316\270", "\\u03b8", u8"\u03B8", L'\u03B8')");
  EXPECT_EQ(ascii(R"("θ" /* a */ U"b")"), R"(U"\u03B8" /* a */ U"b")");
}

TEST(Normalize, ARawStringBecomesAnOrdinaryOne) {
  EXPECT_EQ(ascii("R\"x(θ\"\\\n?\?/)x\""), "\"\\316\\270\\\"\\\\\\n\\\n?\\?/\"");
  EXPECT_EQ(ascii("R\"(\\u03b8 \\ \n)\" θ"), "R\"(\\u03b8 \\ \n)\" _u03B8");
}

TEST(Normalize, CommentsGainNoEndAndNoSplice) {
  EXPECT_EQ(ascii("/* *θ/ ??θ */ // \\\u00A0\nx"), "/* *\\u03B8/ ??\\u03B8 */ // \\\\u00A0\nx");
  EXPECT_EQ(ascii("// \xFF\0\x1A\nx"s), "// \\xFF\\x00\\x1A\nx");
}

TEST(Normalize, NamesInPragmasAndAssemblyAreMangled) {
  EXPECT_EQ(ascii("_Pragma(\"unroll Ν\")"), "_Pragma(\"unroll _u039D\")");
  EXPECT_EQ(ascii("#pragma push_macro(\"Ω\")"), "#pragma push_macro(\"_u03A9\")");
  EXPECT_EQ(ascii(R"x(_Pragma("pop_macro(\"Ω\")"))x"), R"x(_Pragma("pop_macro(\"_u03A9\")"))x");
  EXPECT_EQ(ascii(R"x(asm volatile("ld %0, [π];" : "=f"(f("π"))))x"),
            R"x(asm volatile("ld %0, [_u03C0];" : "=f"(f("\317\200"))))x");
}

TEST(Normalize, HeaderNamesAreNeitherLiteralsNorComments) {
  const Normalized result = normalize(
      "\uFEFF# include <a//b.h>\n#include \"c\\u03b8.h\"\n#if __has_include(<θ>)\n#include X(y)\n#endif", {});
  ASSERT_THAT(result.includes, SizeIs(4));
  EXPECT_EQ(result.includes[0].name, "a//b.h");
  EXPECT_EQ(result.includes[1].name, "c\\u03b8.h");
  EXPECT_TRUE(result.includes[2].is_test());
  EXPECT_TRUE(result.includes[3].computed);
  EXPECT_THAT(result.names, IsEmpty());
}

TEST(Normalize, AFaultLeavesATokenThatNoCompilerTakes) {
  const Normalized result = normalize("#if 0\na−b\n#elif X\nc×d\n#endif", {});
  EXPECT_EQ(result.output.text, "#if 0\na@b\n#elif X\nc@d\n#endif");
  ASSERT_THAT(result.findings, SizeIs(1));
  EXPECT_EQ(result.findings[0].reach, Reach::maybe);
}

TEST(Normalize, BlanksAfterABackslashStillSplice) {
  EXPECT_EQ(ascii("#define A \\ \t\n 1"), "#define A \\\n 1");
}

TEST(IsClean, KnowsWhatWouldChange) {
  EXPECT_TRUE(is_clean("int a; // C:\\Users \\n\n"));
  for (const std::string& text : {"θ"s, "a\r\n"s, "a\0"s, "\x1A"s, "\\u03b8"s, "\\u0\\\n3b8"s,
                                  std::string(5000, ' ') + "\\N{INFINITY}"}) {
    EXPECT_FALSE(is_clean(text)) << text;
  }
}

}  // namespace
}  // namespace glyphcc::test
