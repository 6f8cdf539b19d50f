// The recipes of docs/builds.md, read from that page, and the rest of the CMake module.
#include <filesystem>
#include <thread>

#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

constexpr const char* module_path = "-DCMAKE_MODULE_PATH=" GLYPHCC_TEST_SOURCE_DIR "/cmake";

void write_program(const Folder& folder, const std::string& prefix = {}) {
  folder.write(prefix + "field.h", "constexpr int Ν = 3;\nint Σ();\n");
  folder.write(prefix + "field.cu",
               "#include \"field.h\"\n__global__ void ∇step() {}\nint Σ() { return Ν; }\n");
  folder.write(prefix + "main.cpp", "#include \"field.h\"\nint main() { return Σ() + Ν; }\n");
}

/// Writes a file with a time that is later than any output's, however coarse the clock.
void edit(const Folder& folder, const std::string& name, std::string_view text) {
  folder.write(name, text);
  std::filesystem::last_write_time(folder.path(name), std::filesystem::file_time_type::clock::now());
}

/// A project whose `find_package(glyphcc)` finds the module and the program under test.
void write_project(const Folder& folder, std::string_view languages, std::string_view rest) {
  folder.write("package/glyphcc-config.cmake",
               "add_executable(glyphcc::glyphcc-cli IMPORTED)\n"
               "set_property(TARGET glyphcc::glyphcc-cli PROPERTY IMPORTED_LOCATION \"" GLYPHCC_TEST_PROGRAM
               "\")\ninclude(Glyphcc)\n");
  folder.write("CMakeLists.txt", concat("cmake_minimum_required(VERSION 3.24)\nproject(app ", languages,
                                        ")\nfind_package(glyphcc REQUIRED)\n", rest));
}

Finished configure(const Folder& folder, const Strings& options = {}) {
  Strings words = {"cmake", "-Bb", module_path, "-Dglyphcc_DIR=" + folder.path("package")};
  if (options.empty() || !options.front().starts_with("-G")) words.emplace_back("-GNinja");
  extend(words, options);
  return folder.run(words);
}

TEST(Recipes, CMakeWrapsATargetWithPrecompiledHeadersAndCcache) {
  for (const std::string compiler : {"g++", GLYPHCC_TEST_CLANG}) {
    Folder folder;
    folder.environment.push_back("CCACHE_DIR=" + folder.path("cache"));
    write_project(folder, "CXX",
                  replace_all(recipe("CMake", "cmake"), " field.cu", "") +
                      "glyphcc_wrap(app)\ntarget_precompile_headers(app PRIVATE field.h)\n");
    folder.write("field.h", "#define TWO 2\nconstexpr int ∂n = 3;\n");
    folder.write("main.cpp", "int main() { return ∂n * TWO; }\n");
    ASSERT_THAT(
        configure(folder, {"-DCMAKE_CXX_COMPILER=" + compiler, "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"}),
        succeeds());
    ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
    EXPECT_THAT(folder.run({"b/app"}), exits(6));
    EXPECT_THAT(folder.run({"ninja", "-Cb"}).out, HasSubstr("no work to do"));
    edit(folder, "field.h", "#define TWO 2\nconstexpr int ∂n = 4;\n");
    ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
    EXPECT_THAT(folder.run({"b/app"}), exits(8));
  }
}

TEST(Recipes, CMakeBuildsFromASanitizedCopy) {
  for (const char* generator : {"-GNinja", "-GUnix Makefiles"}) {
    const Folder folder;
    write_project(
        folder, "CXX",
        concat("add_subdirectory(lib)\n", replace_all(recipe("A sanitized copy", "cmake"), " field.cu", ""),
               "target_link_libraries(app PRIVATE units)\n"
               "set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS ONE=1)\n"));
    folder.write(
        "lib/CMakeLists.txt",
        "add_library(units sum.cpp)\nglyphcc_sanitize(units)\n"
        "target_include_directories(units PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/api>\n"
        "                                        $<INSTALL_INTERFACE:include>)\n");
    folder.write("lib/api/sum.h", "constexpr int ∂n = 3;\nint ∇f();\n");
    folder.write("lib/sum.cpp", "#include <sum.h>\nint ∇f() { return 10; }\n");
    folder.write("données.h", "constexpr int ∞x = 20;\n");
    folder.write("main.cpp",
                 "#include <sum.h>\n#include \"données.h\"\nint main() { return ∂n + ∇f() + ∞x + ONE; }\n");
    ASSERT_THAT(configure(folder, {generator}), succeeds());
    const auto builds_one_that_gives = [&](int status) {
      const Finished built = folder.run({"cmake", "--build", "b"});
      EXPECT_THAT(built, exits(0)) << generator;
      EXPECT_THAT(folder.run({"b/app"}), exits(status)) << generator;
      return built.out;
    };
    builds_one_that_gives(34);
    EXPECT_THAT(builds_one_that_gives(34), Not(HasSubstr("Building")));
    edit(folder, "lib/api/sum.h", "constexpr int ∂n = 4;\nint ∇f();\n");
    builds_one_that_gives(35);
    edit(folder, "données.h", "constexpr int ∞x = 30;\n");
    builds_one_that_gives(45);
    edit(folder, "lib/sum.cpp", "#include \"new.def\"\nint ∇f() { return θ; }\n");
    edit(folder, "lib/new.def", "constexpr int θ = 11;\n");
    builds_one_that_gives(46);
    edit(folder, "lib/new.def", "constexpr int θ = 12;\n");
    builds_one_that_gives(47);
    ASSERT_THAT(folder.run({"cmake", "--build", "b", "--target", "clean"}), exits(0));
    builds_one_that_gives(47);
    edit(folder, "lib/new.def", "constexpr int θ = 12 − 1;\n");
    const Finished failed = folder.run({"cmake", "--build", "b"});
    EXPECT_THAT(failed, Not(exits(0)));
    EXPECT_THAT(failed.out + failed.err, HasSubstr("lib/new.def:1:"));
  }
}

TEST(Recipes, CMakeSanitizesWhatTheBuildWritesIntoTheRoot) {
  for (const char* generator : {"-GNinja", "-GUnix Makefiles"}) {
    const Folder folder;
    write_project(folder, "CXX", R"(set(here ${CMAKE_SOURCE_DIR})
add_custom_command(OUTPUT ${here}/made.cpp COMMAND cp ${here}/made.in ${here}/made.cpp DEPENDS ${here}/made.in)
add_custom_command(OUTPUT built.cpp COMMAND touch built.cpp)
add_custom_target(header COMMAND ${CMAKE_COMMAND} -E copy_if_different ${here}/v.in ${here}/v.h)
add_executable(app main.cpp ${here}/made.cpp built.cpp)
add_dependencies(app header)
glyphcc_sanitize(app)
)");
    folder.write("main.cpp", "#include \"v.h\"\nextern int ∇;\nint main() { return ∇ + ∂; }\n");
    ASSERT_THAT(configure(folder, {generator}), succeeds());
    for (const int value : {1, 2, 3}) {
      edit(folder, "made.in", concat("int ∇ = ", value, ";\n"));
      edit(folder, "v.in", concat("constexpr int ∂ = ", 10 * value, ";\n"));
      ASSERT_THAT(folder.run({"cmake", "--build", "b"}), exits(0)) << generator;
      EXPECT_THAT(folder.run({"b/app"}), exits(11 * value)) << generator;
    }
  }
}

TEST(Recipes, CMakeGivesASanitizedTargetTheCopyOfEachHeaderFolder) {
  const Folder folder;
  const std::string project = R"(set(here ${CMAKE_SOURCE_DIR})
foreach(name off on quiet)
  add_library(${name} INTERFACE)
endforeach()
target_include_directories(off INTERFACE off)
target_include_directories(on INTERFACE "$<BUILD_INTERFACE:${here}/one;${here}/two>" other/build/include)
target_include_directories(quiet SYSTEM INTERFACE quiet)
add_executable(app main.cpp)
target_compile_options(app PRIVATE -Wall -Werror)
glyphcc_sanitize(app)
)";
  write_project(folder, "CXX",
                project + R"(target_link_libraries(app $<$<BOOL:0>:off> "$<$<BOOL:1>:m;on>" quiet))");
  folder.write("off/one.h", "#error not linked\n");
  folder.write("one/one.h", "#define 快\n");
  folder.write("two/two.h", "#define 慢\n");
  folder.write("quiet/quiet.h", "inline void ∇() { int spare; }\n");
  folder.write("other/build/CMakeFiles/x", "");
  folder.write("other/build/include/three.h", "#define THREE 3\n");
  folder.write("#main.cpp#", "");
  folder.write("main.cpp",
               "#include <one.h>\n#include <two.h>\n#include <three.h>\n#include <quiet.h>\nint main() {\n"
               "#if defined(快) && defined(慢)\n  return THREE;\n#endif\n}\n");
  ASSERT_THAT(configure(folder), succeeds());
  ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
  EXPECT_THAT(folder.run({"b/app"}), exits(3));
  for (const auto& [line, cure] : {std::pair("target_link_libraries(app $<IF:1,on,off>)", "if()"),
                                   {"set(CMAKE_INCLUDE_CURRENT_DIR ON)", "target_include_directories"}}) {
    write_project(folder, "CXX", project + line);
    EXPECT_THAT(configure(folder), exits(1, HasSubstr(cure)));
  }
}

TEST(Recipes, CMakeRefusesAMacroThatWouldMissTheCopy) {
  const std::string project =
      "add_executable(app main.cpp)\nadd_library(options INTERFACE)\n"
      "target_link_libraries(app options)\nglyphcc_sanitize(app)\n";
  for (const auto& [generator, line] :
       {std::pair("-GNinja", "target_compile_definitions(options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:θ>)"),
        {"-GNinja", "add_compile_definitions(θ)\nset_property(TARGET app PROPERTY UNITY_BUILD ON)"},
        {"-GUnix Makefiles", "add_definitions(-Dθ)"}}) {
    const Folder folder;
    folder.write("main.cpp",
                 "#ifdef FAST\n#define θ\n#endif\nint main() {\n#ifdef θ\nreturn 5;\n#endif\n}\n");
    write_project(folder, "CXX", project + line);
    ASSERT_THAT(configure(folder, {generator}), succeeds());
    const Finished failed = folder.run({"cmake", "--build", "b"});
    EXPECT_THAT(failed, Not(exits(0)));
    EXPECT_THAT(failed.out + failed.err, HasSubstr("give -D_u03B8 in its place"));

    write_project(folder, "CXX", project + replace_all(line, "θ", "_u03B8"));
    ASSERT_THAT(configure(folder, {generator}), succeeds());
    ASSERT_THAT(folder.run({"cmake", "--build", "b"}), exits(0));
    EXPECT_THAT(folder.run({"b/app"}), exits(5));
  }
}

TEST(Recipes, CMakeLeavesTheMacrosOfOtherTargetsAlone) {
  const Folder folder;
  write_project(folder, "CXX",
                "add_executable(app main.cpp)\nglyphcc_sanitize(app)\n"
                "add_executable(plain plain.cpp)\ntarget_compile_definitions(plain PRIVATE θ=7)\n");
  folder.write("main.cpp", "int main() {}\n");
  folder.write("plain.cpp", "int main() { return θ; }\n");
  ASSERT_THAT(configure(folder, {"-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}), succeeds());
  ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
  EXPECT_THAT(folder.run({"b/plain"}), exits(7));
}

TEST(Recipes, CheckJudgesTheSourcesOfASanitizedTargetAndNotTheirCopy) {
  const Folder folder;
  write_project(
      folder, "CXX",
      "add_executable(app main.cpp)\ntarget_include_directories(app PRIVATE api)\nglyphcc_sanitize(app)\n");
  folder.write("api/n.h", "constexpr int θ = 0;\n");
  folder.write("main.cpp", "#include <n.h>\nint main() { return θ; }\n");
  ASSERT_THAT(configure(folder, {"-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}), succeeds());
  EXPECT_THAT(folder.glyphcc({"check", "-p", "b"}), succeeds());
  ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
  EXPECT_THAT(folder.glyphcc({"check", ".", "-p", "b"}), exits(0, HasSubstr("2 files checked")));
  edit(folder, "api/n.h", "constexpr int φ = 0;\n");
  EXPECT_THAT(folder.glyphcc({"check", "-p", "b"}),
              exits(1, AllOf(HasSubstr("main.cpp:2:"), Not(HasSubstr("ascii-")))));
}

TEST(Recipes, CMakeSanitizesSourcesThatLieInTheBuildFolder) {
  const Folder folder;
  write_project(folder, "CXX", "add_subdirectory(b/src b/objects)\n");
  folder.write("b/src/CMakeLists.txt",
               "project(inner CXX)\nadd_executable(app main.cpp)\nglyphcc_sanitize(app)\n"
               "target_include_directories(app PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/../../common)\n");
  folder.write("common/three.h", "#define THREE 3\n");
  folder.write("b/src/main.cpp", "#include <three.h>\nint ∇ = THREE;\nint main() { return ∇; }\n");
  ASSERT_THAT(configure(folder), succeeds());
  ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
  EXPECT_THAT(folder.run({"b/b/objects/app"}), exits(3));
  ASSERT_THAT(folder.run({"ninja", "-Cb", "clean"}), succeeds());
  EXPECT_TRUE(folder.has("b/src/main.cpp"));
}

TEST(Recipes, CMakeEmbedsKernelsAndRegistersTests) {
  const Folder folder;
  write_project(
      folder, "C",
      concat("add_executable(app main.c)\n", recipe("Embedded kernels", "cmake"), recipe("Tests", "cmake")));
  folder.write("include/γ.h", "constexpr float γ = 1;\n");
  folder.write("step.cu", "#include <γ.h>\nextern \"C\" __global__ void ∇step(float* x) { *x = γ; }\n");
  folder.write(
      "main.c",
      "#include <stdio.h>\n#include \"step.cu.h\"\nint main(void) { puts(step_symbol(\"∇step\")); }\n");
  folder.write("tests/errors.cu", kernel("*x = τ;  // expected-error {{undefined}}"));
  ASSERT_THAT(configure(folder), succeeds());
  ASSERT_THAT(folder.run({"ninja", "-Cb"}), succeeds());
  EXPECT_EQ(folder.run({"b/app"}).out, "_u2207step\n");
  EXPECT_THAT(folder.run({"ninja", "-Cb"}).out, HasSubstr("no work to do"));
  edit(folder, "include/γ.h", "constexpr float γ = 2;\n");
  EXPECT_THAT(folder.run({"ninja", "-Cb"}).out, AllOf(HasSubstr("Compiling kernels"), HasSubstr("main.c")));

  EXPECT_THAT(folder.run({"ctest", "--test-dir", "b", "-L", "glyphcc", "--no-tests=error"}), succeeds());
  folder.write("tests/errors.cu", kernel("*x = τ;"));
  EXPECT_THAT(folder.run({"ctest", "--test-dir", "b"}).out, HasSubstr("tests/errors.cu (Failed)"));
}

TEST(Recipes, Make) {
  Folder folder;
  install(folder);
  write_program(folder);
  folder.write("Makefile", recipe("Make", "make"));
  const Strings make = {"make", concat("LDFLAGS=", cuda_libraries)};
  ASSERT_THAT(folder.run(make), succeeds());
  EXPECT_THAT(folder.run({"./app"}), exits(6));
  EXPECT_THAT(folder.run({"make", "--question"}), succeeds());
  edit(folder, "field.h", "constexpr int Ν = 4;\nint Σ();\n");
  EXPECT_THAT(folder.run({"make", "--dry-run"}).out, AllOf(HasSubstr("field.cu"), HasSubstr("main.cpp")));
}

TEST(Recipes, PreCommit) {
  Folder folder;
  install(folder);
  extend(folder.environment, {"PRE_COMMIT_HOME=" + folder.path("home"), "GIT_CONFIG_GLOBAL=/dev/null"});
  folder.write("hooks/.pre-commit-hooks.yaml", *read_file(GLYPHCC_TEST_SOURCE_DIR "/.pre-commit-hooks.yaml"));
  const std::string config = replace_all(recipe("pre-commit", "yaml"), "REPOSITORY", folder.path("hooks"));
  folder.write("work/.pre-commit-config.yaml", config);
  folder.write("work/k.cu", kernel("*x = 1 ⟦− 2;"));
  folder.write("work/notes.txt", "1 − 2\n");
  for (const char* repository : {"hooks", "work"}) {
    for (Strings words :
         {Strings{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Start"}, {"tag", "REVISION"}}) {
      words.insert(words.begin(),
                   {"git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"});
      ASSERT_THAT(folder.run(words), exits(0));
    }
  }
  const Strings hook = {"env", "-C", "work", "pre-commit", "run", "--all-files"};
  const Finished failed = folder.run(hook);
  EXPECT_THAT(failed, exits(1));
  EXPECT_THAT(failed.out, HasSubstr(marks().back() + ": error: U+2212"));
  folder.write("work/k.cu", kernel("float θ = 1; *x = θ - 2;"));
  EXPECT_THAT(folder.run(hook), exits(0));
}

class Ccache : public testing::Test {
 protected:
  Ccache() { install(folder); }

  /// Runs `script` in a checkout, which has a local cache of its own.
  Finished in(const std::string& checkout, const std::string& script) const {
    return folder.run(
        {"env", "-C", checkout, "CCACHE_DIR=" + folder.path(checkout + ".cache"), "sh", "-ec", script});
  }

  Folder folder;
};

TEST_F(Ccache, SharesResultsThroughRedis) {
  // A socket in the test's own folder cannot be another server's, as a port might.
  const std::string socket = folder.path("redis");
  const auto server =
      Child::spawn({{"redis-server", "--port", "0", "--unixsocket", socket, "--save", ""}, {}, folder.path()},
                   {-1, -1, -1});
  ASSERT_TRUE(server);
  for (const Deadline deadline = Deadline::after(60); !std::filesystem::exists(socket) && !deadline.passed();)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const std::string build =
      replace_all(recipe("ccache", "sh"), "redis://cache.example.org", "redis+unix:" + socket);
  ASSERT_THAT(build, Not(HasSubstr("redis://")));
  const auto statistics_after_build = [&](const std::string& checkout) {
    const Finished finished = in(checkout, "ccache --zero-stats\n" + build + "ccache --print-stats");
    EXPECT_THAT(finished, succeeds());
    return finished.out;
  };
  write_program(folder, "first/");
  write_program(folder, "second/");
  EXPECT_THAT(statistics_after_build("first"), HasSubstr("\ncache_miss\t2\n"));
  EXPECT_THAT(statistics_after_build("second"),
              AllOf(HasSubstr("\ncache_miss\t0\n"), HasSubstr("\nremote_storage_hit\t2\n")));
  EXPECT_EQ(folder.read("second/field.o"), folder.read("first/field.o"));
  folder.write("second/field.h", "constexpr int Ν = 4;\nint Σ();\n");
  EXPECT_THAT(statistics_after_build("second"), HasSubstr("\ncache_miss\t2\n"));
}

TEST_F(Ccache, NeverMixesWrappedAndUnwrappedResults) {
  folder.write("a/a.cpp", "int e\u0301;  // glyphcc-ignore(non-nfc)\n");
  for (const char* mode : {"CCACHE_DIRECT=1", "CCACHE_NODIRECT=1", "CCACHE_DEPEND=1"}) {
    ASSERT_THAT(in("a", concat("export ", mode, " CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime\n",
                               "ccache g++ -w -MD -c a.cpp -o x.o; cp x.o bare.o\n",
                               "glyphcc wrap ccache g++ -w -MD -c a.cpp -o x.o; cp x.o wrapped.o\n",
                               "ccache g++ -w -MD -c a.cpp -o x.o")),
                succeeds());
    EXPECT_THAT(folder.read("a/wrapped.o"), HasSubstr("\u00E9")) << mode;
    EXPECT_EQ(folder.read("a/x.o"), folder.read("a/bare.o")) << mode;
  }
}

TEST_F(Ccache, MissesWhenTheCharsetChanges) {
  folder.write("a/a.cpp", "const char* s = \"\xE9\";\n");
  for (const auto& [charset, text] : {std::pair("latin1", "é"), {"greek", "ι"}}) {
    folder.write("a/.glyphcc.yaml", concat("charset: ", charset, '\n'));
    ASSERT_THAT(
        in("a", "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime glyphcc wrap ccache g++ -c a.cpp"),
        succeeds());
    EXPECT_THAT(folder.read("a/a.o"), HasSubstr(text));
  }
}

TEST_F(Ccache, InFrontOfWrapCachesNothing) {
  const std::string build =
      "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime ccache glyphcc wrap g++ -MD -c a.cpp";
  folder.write("a/a.cpp", "const char* s = \"é\";\n");
  ASSERT_THAT(in("a", build), succeeds());
  folder.write("a/.glyphcc.yaml", "files: [{match: a.cpp, charset: latin1}]\n");
  ASSERT_THAT(in("a", build), succeeds());
  EXPECT_THAT(folder.read("a/a.o"), HasSubstr("Ã©"));
  // In this mode ccache asks no question first.
  EXPECT_THAT(in("a", "CCACHE_DEPEND=1 " + build), exits(2, HasSubstr("'glyphcc wrap ccache COMPILER'")));
}

TEST_F(Ccache, RunsTheUsersPrefixCommand) {
  folder.write("prefix", "#!/bin/sh\necho \"${1##*/}\" >>log\nexec \"$@\"\n");
  std::filesystem::permissions(folder.path("prefix"), std::filesystem::perms::owner_all);
  folder.write("a.cache/ccache.conf", "prefix_command = " + folder.path("prefix") + '\n');
  folder.write("a/plain.cpp", "int θ;\n");
  folder.write("a/refused.cpp", "int ∇;\n");
  ASSERT_THAT(in("a", "glyphcc wrap ccache g++ -c plain.cpp; glyphcc wrap ccache g++ -c refused.cpp"),
              succeeds());
  EXPECT_EQ(folder.read("a/log"), "g++\ng++\n");
}

TEST(Recipes, CMakeKeepsAProjectsRuleForCcacheAndRestoresNamesInLinkErrors) {
  Folder folder;
  extend(folder.environment,
         {"CCACHE_DIR=" + folder.path("cache"), "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime"});
  write_project(folder, "CXX",
                "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)\n"
                "set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK ccache)\n"
                "add_library(part STATIC part.cpp)\nadd_executable(app main.cpp)\n"
                "target_link_libraries(app part)\nglyphcc_wrap(app part)\n");
  folder.write("part.cpp", "void 求力() {}\n");
  folder.write("main.cpp", "void 求力(), ∇f(int);\nint main() { 求力(); ∇f(1); }\n");
  ASSERT_THAT(configure(folder, {"-DCMAKE_CXX_COMPILER=g++", "-DCMAKE_CXX_COMPILER_LAUNCHER="}), succeeds());
  EXPECT_THAT(folder.run({"ninja", "-Cb"}).out, HasSubstr("undefined reference to `∇f(int)'"));
  EXPECT_THAT(folder.run({"cmake", "--build", "b", "--clean-first"}), exits(1));
  EXPECT_THAT(folder.run({"ccache", "--print-stats"}).out, HasSubstr("\ndirect_cache_hit\t2\n"));
}

}  // namespace
}  // namespace glyphcc::test
