// A `-D` of the build with a non-ASCII name would miss the copy, so it is refused until it is mangled.
#include "sanitize/fixture.h"

namespace glyphcc::test {
namespace {

class BuildMacros : public Tree {
 protected:
  /// Writes a database with one entry for each pair of a source and its flags.
  void build_with(const std::vector<std::pair<std::string, std::string>>& commands,
                  const std::string& place = "build") const {
    Strings entries;
    for (const auto& [file, flags] : commands) {
      entries.push_back(concat(R"({"directory":")", folder.path("src"), R"(","file":")", file,
                               R"(","command":"g++ -c )", flags, ' ', file, R"("})"));
    }
    folder.write(place + "/compile_commands.json", concat('[', join(entries, ","), ']'));
  }
};

TEST_F(BuildMacros, ANameIsRefusedWhereverTheFileHasIt) {
  for (const auto& [text, given, cure] :
       {std::tuple("#ifdef FAST\n#define ⟦θ 1\n#endif\n#ifdef θ\n#endif\n", "-Dθ", "-D_u03B8"),
        {"int f() { return ⟦θ + θ; }\n", "-Dθ=2", "-D_u03B8=2"},
        {"int f() { return ⟦∇é; }\n", "-D∇e\u0301=2", "-D_u2207_u00E9=2"},
        {"#define ⟦θ 1\n#if MODE\n#endif\n", "-DMODE=θ", "-DMODE=_u03B8"}}) {
    folder.write("src/m.cpp", text);
    const auto is_refused =
        exits(1, AllOf(HasSubstr(marks().back() + ": error: the compilation database has"),
                       HasSubstr(concat("give ", cure, " in its place"))));
    build_with({{"m.cpp", "-DFAST"}, {"m.cpp", given}});
    EXPECT_THAT(sanitize(), is_refused);
    EXPECT_THAT(folder.glyphcc({"sanitize", "src/m.cpp"}), is_refused);
    EXPECT_THAT(sanitize({"-o", "ucn", "--style=ucn"}), succeeds());
    for (const std::string& flags : Strings{cure, concat(given, ' ', cure), "-Uθ -Dφ"}) {
      build_with({{"m.cpp", flags}});
      EXPECT_THAT(sanitize(), succeeds()) << flags;
    }
  }
}

TEST_F(BuildMacros, AUniversalCharacterNameIsTheCharacter) {
  folder.write("src/m.cpp", "int f() { return θ; }\n");
  build_with({{"m.cpp", R"('-D\\u03b8=2')"}});
  EXPECT_THAT(sanitize(), exits(1, HasSubstr("give -D_u03B8=2 in its place")));
}

TEST_F(BuildMacros, ComeFromTheDatabaseAboveTheCopyFirst) {
  folder.write("src/m.cpp", "#include \"a.h\"\n");
  folder.write("src/a.h", "inline int f() { return ⟦θ; }\n");
  build_with({{"m.cpp", "-Dθ=2"}});
  build_with({{"../release/ascii/m.cpp", "-Dθ=3"}}, "release");
  EXPECT_THAT(sanitize({"-o", "release/ascii"}),
              exits(1, HasSubstr(marks().back() + ": error: the compilation database has -Dθ=3")));
}

TEST_F(BuildMacros, AMangledOneSettlesItsMacro) {
  folder.write("src/m.cpp", "#include \"step.h\"\nint main() { return ΔT; }\n");
  folder.write("src/step.h", "#ifndef ΔT\n#define ΔT 1\n#endif\n");
  build_with({{"m.cpp", "-D_u0394T=7"}}, "elsewhere");
  EXPECT_THAT(sanitize(), exits(1, HasSubstr("only -D can define")));
  ASSERT_THAT(sanitize({"-o", "out", "-p", "elsewhere"}), succeeds());
  ASSERT_THAT(folder.run({"g++", "-D_u0394T=7", "out/m.cpp", "-o", "app"}), succeeds());
  EXPECT_THAT(folder.run({folder.path("app")}), exits(7));
}

TEST_F(BuildMacros, AStringOrAParameterInOneIsNoName) {
  folder.write("src/m.cpp", "int θ;\n");
  build_with({{"m.cpp", R"('-DLABEL=\"θ\"' '-DSQUARE(θ)=θ*θ')"}});
  EXPECT_THAT(sanitize(), succeeds());
}

TEST_F(BuildMacros, AValueThatGlyphccIsGivenCountsToo) {
  folder.write("src/m.cpp", "#define θ 1\n#if ⟦MODE\n#endif\n");
  EXPECT_THAT(sanitize({"-o", "out", "-DMODE=θ"}),
              exits(1, HasSubstr(marks().back() + ": error: -D gives 'θ'")));
}

TEST_F(BuildMacros, ANamedBuildMustHaveADatabase) {
  folder.write("src/m.cpp", "int θ;\n");
  EXPECT_THAT(sanitize({"-o", "out", "-p", "gone"}), exits(2, HasSubstr("has no compile_commands.json")));
}

}  // namespace
}  // namespace glyphcc::test
