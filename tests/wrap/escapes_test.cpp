// An escape character in the user's text is shown as text, and is never taken for a compiler's colour.
#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

constexpr std::string_view source =
    "int e\u0301;  // glyphcc-ignore(non-nfc)\n#warning \x1B[31mred\x1B[m\x1B[K\nint x = missing;\n";

testing::Matcher<std::string> shows_the_escape() {
  return AllOf(HasSubstr("<U+001B>[31mred<U+001B>[m<U+001B>[K [-W"), HasSubstr("missing"),
               Not(HasSubstr("\x1B")));
}

TEST(Escapes, StayTextBehindWrap) {
  const Folder folder;
  folder.write("a.cpp", source);
  folder.write("a.cu", source);
  for (const char* compiler : {"g++", GLYPHCC_TEST_CLANG}) {
    EXPECT_THAT(wrap(folder, {compiler, "-c", "a.cpp"}).err, shows_the_escape());
    EXPECT_THAT(
        wrap(folder, {compiler, "-fdiagnostics-color=always", "-c", "a.cpp"}).err,
        AllOf(HasSubstr("\x1B[1;31merror: "), HasSubstr("<U+001B>[31mred"), Not(HasSubstr("\x1B[31mred"))));
  }
  EXPECT_THAT(wrap(folder, {nvcc, "-c", "a.cu"}).err, shows_the_escape());
  folder.write("a.cpp", "int ∇;\nstatic_assert(false, \"\\033[31mred\\n\\033[1mbold\");\n");
  EXPECT_THAT(
      wrap(folder, {"g++", "-c", "a.cpp"}).err,
      AllOf(HasSubstr("failed: <U+001B>[31mred"), HasSubstr("<U+001B>[1mbold"), Not(HasSubstr("\x1B"))));
}

TEST(Escapes, StayTextInACheck) {
  const Folder folder;
  folder.write("a.cpp", source);
  folder.write("a.cu", source);
  EXPECT_THAT(folder.glyphcc({"check", "--backend=nvcc", "a.cu"}).err, shows_the_escape());
  for (const char* compiler : {"g++", GLYPHCC_TEST_CLANG}) {
    folder.write("compile_commands.json",
                 concat(R"([{"directory": ")", folder.path(), R"(", "file": "a.cpp", "command": ")", compiler,
                        R"( -fdiagnostics-color=always -c a.cpp"}])"));
    EXPECT_THAT(folder.glyphcc({"check", "-p", ".", "a.cpp"}).err, shows_the_escape());
  }
}

TEST(Escapes, StayTextInARemappedLog) {
  const Folder folder;
  folder.write("src/a.cpp", "int θ;\nstatic_assert(false, \"\\033[31mred\\033[0m\");\n");
  ASSERT_THAT(folder.glyphcc({"sanitize", "src", "-o", "out"}), exits(0));
  for (const char* colour : {"-fdiagnostics-color=never", "-fdiagnostics-color=always"}) {
    const Finished finished = folder.run(
        {"sh", "-c", R"((printf '\033[32mBuilding\033[0m\n'; g++ "$1" -c out/a.cpp) 2>&1 | "$0" remap out)",
         GLYPHCC_TEST_PROGRAM, colour});
    EXPECT_THAT(finished.out, AllOf(StartsWith("Building\nsrc/a.cpp:2:15: error: static assertion failed: "
                                               "<U+001B>[31mred<U+001B>[0m\n"),
                                    Not(HasSubstr("\x1B"))));
  }
}

}  // namespace
}  // namespace glyphcc::test
