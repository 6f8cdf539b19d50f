// How a file is divided into directives and code.
#include "source/directives.h"

#include "kit/kit.h"

namespace glyphcc::test {
namespace {

/// Each directive with its operands, and "code" for any other line.
Strings lines_of(const std::string& text) {
  Strings lines;
  for (LineReader reader(text); const Line* line = reader.next();) {
    std::string& shown = lines.emplace_back(line->is_directive() ? '#' + line->directive : "code");
    if (!line->is_directive()) continue;
    for (const Token& token : line->operands()) shown += ' ' + reader.spelling(token);
  }
  return lines;
}

TEST(Directives, AreTheSameHoweverTheyAreWritten) {
  for (const char* text : {"#ifdef Δ\n", "/* a */ #ifdef Δ // b", "/* a\n*/ /**/ # /*\n*/ ifdef /*\n*/ Δ\n",
                           "%:ifdef \\u0394\n", "#if\\\ndef \\\nΔ\n", "// a\n\n\t#ifdef Δ\n"})
    EXPECT_THAT(lines_of(text), ElementsAre("#ifdef Δ")) << text;
}

TEST(Directives, StartOnlyALine) {
  EXPECT_THAT(lines_of("a /*\n*/ #if 0\n"), ElementsAre("code"));
  EXPECT_THAT(lines_of("R\"(\n#if 0\n)\";\n// \\\n#if 0\n/*\n#if 0\n*/"), ElementsAre("code"));
  EXPECT_THAT(lines_of("#define S(x) #x\n#\nif (x)\n"), ElementsAre("#define S ( x ) # x", "#", "code"));
}

TEST(Directives, ACommentBeforeOneDoesNotChangeTheCompiler) {
  const std::string source =
      "#ifdef WITH_HOST\n#include <vector>\n#endif\n#ifdef WITH_HOST\nint main() {}\n#endif\n"
      "#ifndef __CUDACC_RTC__\n#error nvcc\n#endif\n";
  EXPECT_THAT(check(replace_all(source, "#ifdef", "/* for tests */ #ifdef")), IsEmpty());
}

}  // namespace
}  // namespace glyphcc::test
