#include "options/project.h"

#include "kit/kit.h"
#include "options/patterns.h"

namespace glyphcc::test {
namespace {

TEST(Settings, AFaultIsLocated) {
  const auto problem = [](std::string_view text) {
    const auto settings = parse_settings(text, "s.yaml");
    return settings ? "" : settings.error().message;
  };
  EXPECT_THAT(problem("flags: []\nflgas: [-DA]\n"), StartsWith("s.yaml:2:1: error: unknown key 'flgas'"));
  EXPECT_THAT(problem("charset: klingon"), StartsWith("s.yaml:1:10: error: unknown charset"));
  EXPECT_THAT(problem("backend: cobol"), StartsWith("s.yaml:1:10: error: 'cobol'"));
  EXPECT_THAT(problem("files:\n  - flags: -DA\n"), HasSubstr("needs 'match'"));
  EXPECT_THAT(problem("version: 2"), HasSubstr("newer"));
  EXPECT_THAT(problem("flags: [-DA"), StartsWith("s.yaml:1:"));
  EXPECT_EQ(problem("# nothing yet\n"), "");
}

TEST(Patterns, MatchAsGitignoreDoes) {
  EXPECT_TRUE(matches_patterns("/p/a/b/k.cu", "/p", {"*.cu"}));
  EXPECT_TRUE(matches_patterns("/p/a/b/k.cu", "/p", {"b/"}));
  EXPECT_TRUE(matches_patterns("/p/a/b/k.cu", "/p", {"a/**/*.cu"}));
  EXPECT_TRUE(matches_patterns("/p/a/k.cu", "/p", {"a/**/*.cu"}));
  EXPECT_FALSE(matches_patterns("/p/a/b/k.cu", "/p", {"a/*.cu"}));
  EXPECT_FALSE(matches_patterns("/pq/k.cu", "/p", {"*"}));
}

TEST(Patterns, LeaveOutWhatGitDoes) {
  const Folder folder;
  const Strings files = {"a/b/t.cu",     "a/gen_b.cu", "a/gen_old/k.cu", "a/t.cu",
                         "a/x/b/y/t.cu", "b",          "gen_a.cu"};
  for (const std::string& file : files) folder.write(file, "");
  ASSERT_THAT(folder.run({"git", "init", "-q"}), succeeds());
  for (const Strings& patterns : std::vector<Strings>{{"**/gen_*.cu"},
                                                      {"a/**/b/**/t.cu"},
                                                      {"a/**"},
                                                      {"b/**"},
                                                      {"b/"},
                                                      {"/b"},
                                                      {"a/*.cu"},
                                                      {"a**.cu"},
                                                      {"*/t.cu"},
                                                      {"gen_[!a].cu"},
                                                      {"*.cu", "!t.cu"},
                                                      {"a/b", "!t.cu"}}) {
    folder.write(".gitignore", join(patterns, "\n") + '\n');
    std::string ours;
    for (const std::string& file : files)
      ours += matches_patterns(folder.path(file), folder.path(), patterns) ? file + '\n' : "";
    EXPECT_EQ(ours, folder.run({"git", "ls-files", "-oi", "--exclude-per-directory=.gitignore"}).out)
        << join(patterns, " ");
  }
}

TEST(Project, TheCommandLineBeatsTheSettingsWhichBeatTheDatabase) {
  const Folder folder;
  folder.write(
      "compile_flags.txt",
      "\uFEFF-DA=1\r\n-DB=1\r\n-DC=1\r\n-I\r\nmy inc\r\n-xcuda\r\n-Wshadow\r\n--cuda-gpu-arch=sm_80\r\n");
  folder.write(".glyphcc.yaml",
               "\uFEFFflags: -DB=2 -DC=2\r\nfiles:\r\n  - match: [\"src/*.cu\"]\r\n    flags: [-DΔ=4]\r\n  - "
               "match: other\r\n    backend: none\r\n");
  folder.write("my inc/h.h", "");
  folder.write("src/k.cu",
               "#include <h.h>\nstatic_assert(A == 1 && B == 2 && C == 3 && Δ == 4 && __CUDA_ARCH__ == 800, "
               "\"\");\n__device__ int a = ⟦b;");
  EXPECT_THAT(folder.check({"src", "-DC=3"}), ElementsAre(ErrorAtMark()));
}

TEST(Project, ADatabaseMayEscapeAnyCharacter) {
  const Folder folder;
  folder.write("𠮷.cu", "static_assert(Ν == 3, \"\");");
  folder.write("compile_commands.json",
               R"([{"directory": ".", "file": "\ud842\udfb7.cu", "arguments": ["nvcc", "-D\u039d=3"]}])");
  EXPECT_THAT(folder.check({"-p", ".", "--backend=nvrtc"}), IsEmpty());
}

TEST(Project, AnUnknownKeyStopsTheCommand) {
  const Folder folder;
  folder.write(".glyphcc.yaml", "flag: [-DA]\n");
  folder.write("k.cu", "");
  EXPECT_THAT(folder.glyphcc({"check", "k.cu"}),
              exits(2, StartsWith(".glyphcc.yaml:1:1: error: unknown key 'flag'")));
}

TEST(Project, ReadsCmakesOwnDatabase) {
  const Folder folder;
  folder.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.24)\nproject(app CUDA)\nadd_library(app k.cu)\n"
               "target_include_directories(app PRIVATE \"my inc\")\ntarget_compile_definitions(app PRIVATE "
               "Ν=3 \"S=\\\"a b\\\"\")\n"
               "target_compile_options(app PRIVATE --expt-relaxed-constexpr -Xcompiler=-Wall)\n");
  folder.write("my inc/h.h", "constexpr int γ = 3;");
  folder.write("k.cu", "#include <h.h>\nstatic_assert(Ν == γ && sizeof S == 4, \"\");\n" +
                           kernel("#if __CUDA_ARCH__ == 860\n*x = ⟦τ;\n#endif"));
  ASSERT_THAT(
      folder.run({"cmake", "-Bout", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=Release",
                  "-DCMAKE_CUDA_ARCHITECTURES=86", concat("-DCMAKE_CUDA_COMPILER=", GLYPHCC_TEST_NVCC),
                  concat("-DCMAKE_CUDA_FLAGS=-L", GLYPHCC_TEST_CUDA_ROOT, "/lib64")}),
      exits(0));
  ASSERT_THAT(folder.read("out/compile_commands.json"), HasSubstr("--generate-code"));
  EXPECT_THAT(folder.check({"k.cu", "-p", "out"}), ElementsAre(ErrorAtMark(HasSubstr("τ"))));
  EXPECT_THAT(folder.check({"-p", "out", "--backend=nvrtc"}), ElementsAre(ErrorAtMark(HasSubstr("τ"))));
}

}  // namespace
}  // namespace glyphcc::test
