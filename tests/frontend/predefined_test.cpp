// Clang's preprocessor must take the branches that the compiler takes, or a written-out expansion would be
// wrong.
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

/// A program that chooses a number by `condition`, and uses it where a macro stringifies `name`.
std::string chooser(std::string_view condition, std::string_view name) {
  return concat("#if ", condition, "\n#define K 7001\n#else\n#define K 7002\n#endif\n",
                "#define SHOW(a) (0 * sizeof #a + (a))\n__global__ void k(int* x) { int ", name,
                " = 0; *x = ⟦SHOW(", name, " + K); }\n");
}

TEST(Predefined, AnExpansionHasTheValuesThatNvrtcWouldGive) {
  const std::pair<const char*, const char*> cases[] = {
      {"defined __grid_constant__", "-std=c++17"},      {"defined __noinline__", "-std=c++17"},
      {"defined __cpp_exceptions", "-std=c++17"},       {"defined __FILE_NAME__", "-std=c++17"},
      {"__CUDACC_VER_BUILD__ > 0", "-std=c++17"},       {"cudaStreamNonBlocking == 1", "-std=c++17"},
      {"defined __SIZEOF_INT128__", "--device-int128"}, {"defined __CUDACC_RTC_MINIMAL__", "--minimal"},
      {"__USE_FAST_MATH__ + 0", "--use_fast_math"},     {"MINE == 2", "-DMINE=2"}};
  for (const char* nvrtc : {"", GLYPHCC_TEST_OLD_NVRTC}) {
    for (const auto& [condition, option] : cases) {
      const Strings options = {option, concat("--nvrtc=", nvrtc)};
      EXPECT_EQ(compile(chooser(condition, "θ"), options), compile(chooser(condition, "t"), options))
          << condition << ' ' << nvrtc;
    }
  }
}

TEST(Predefined, TheToolkitsHeadersSeeNvrtcsMacrosToo) {
  Folder folder;
  // This NVRTC comes with no headers, and so borrows these.
  folder.environment.push_back("CUDA_HOME=" + folder.path("toolkit"));
  folder.write("toolkit/include/cuda_runtime.h", "");
  folder.write("toolkit/include/pick.h",
               "#ifdef __grid_constant__\n#define K 7001\n#else\n#define K 7002\n#endif\n");
  folder.write("k.cu",
               "#include <pick.h>\n#define SHOW(a) (0 * sizeof #a + (a))\n"
               "__global__ void k(int* x) { int θ = 0; *x = SHOW(θ + K); }\n");
  const Finished finished = folder.glyphcc({"compile", "k.cu", "--nvrtc", GLYPHCC_TEST_OLD_NVRTC, "-o", "-"});
  EXPECT_THAT(finished, succeeds());
  EXPECT_THAT(finished.out, HasSubstr("7001"));
}

TEST(Predefined, AComputedIncludeFollowsNvrtcsBranch) {
  const Folder folder;
  folder.write("yes.h", "");
  folder.write("no.h", "#error wrong branch\n");
  folder.write("k.cu",
               "#ifdef __noinline__\n#define H \"yes.h\"\n#else\n#define H \"no.h\"\n#endif\n#include H\n");
  EXPECT_THAT(folder.check(), IsEmpty());
}

TEST(Predefined, WhatAQuestionToTheCompilerChoseIsNotWrittenOut) {
  const char* const question = "__has_builtin(__builtin_elementwise_abs)";
  EXPECT_THAT(check(chooser(question, "θ")), ElementsAre(ErrorAtMark(HasSubstr("[mangled-text]"))));
  EXPECT_EQ(compile(chooser(question, "θ"), {"-Wno-mangled-text"}), compile(chooser(question, "t")));
}

TEST(Predefined, ADisputeSpreadsThroughHeadersAndMacros) {
  for (const char* before :
       {"#if __has_builtin(__builtin_elementwise_abs)\n#define YES 1\n#endif\n",
        "#if !__has_builtin(__builtin_elementwise_abs)\n#define YES 1\n#endif\n",
        "#include <cuda/std/version>\n#ifdef _CCCL_BUILTIN_POPCOUNT\n#define YES 1\n#endif\n"}) {
    for (const char* condition : {"YES", "defined YES"})
      EXPECT_THAT(check(before + chooser(condition, "θ")),
                  ElementsAre(ErrorAtMark(HasSubstr("[mangled-text]"))));
  }
}

TEST(Predefined, WhatOnlyTheCompilersBranchStringifiesIsRefused) {
  const auto branches = [](std::string_view clang, std::string_view nvrtc) {
    return concat("#if __has_builtin(__builtin_elementwise_abs)\n", clang, "\n#else\n", nvrtc, "\n#endif\n");
  };
  const std::string macros = "#define STR(a) #a\n#define NAME STR(θ)\n#define TITLE NAME\n";
  for (const std::string& code :
       {branches("", "const char* s = ⟦STR(θ);"), branches("", "const char* s = ⟦TITLE;"),
        std::string("#ifdef OTHER\n#elifdef STR\n#else\nconst char* s = ⟦STR(θ);\n#endif\n"),
        branches("#define TEXT_OF(a) 0", "#define TEXT_OF(a) #a") + "const char* s = ⟦TEXT_OF(θ);\n"}) {
    EXPECT_THAT(check(kernel("\n" + code + "*x = s[0];", macros)),
                ElementsAre(ErrorAtMark(HasSubstr("[mangled-text]"))));
  }
  const std::string elsewhere = "#ifdef OTHER\nSTR(θ);\n#endif\n*x = TITLE[0] + STR(ρ)[0];";
  EXPECT_THAT(check(kernel("\n" + branches("", "*x = STR(t)[0];") + elsewhere, macros)), IsEmpty());
}

TEST(Predefined, WhatNvrtcExpandsOtherwiseThanClangIsRefused) {
  const std::string macros = "#define STR(a) #a\n#define XSTR(a) STR(a)\n#define THIRD(a, b, c, ...) c\n";
  const char* const use = "const char* s = ⟦STR(θ);\n#endif\n";
  const char* const popped = "#undef Q\n_Pragma(\"pop_macro(\\\"Q\\\")\")\n#ifndef Q\n";
  const char* const only_nvrtcs = "#if !__has_builtin(__builtin_elementwise_abs)\n#define N 4\n#endif\n";
  for (const std::string& code :
       Strings{concat("#define HAS(...) THIRD(__VA_OPT__(,), 1, 0,)\n#if !HAS(?)\n", use),
               concat("#define Q\n#pragma push_macro(\"Q\")\n", popped, use),
               "#define V(x, ...) XSTR(x __VA_OPT__(more))\nconst char* s = ⟦V(θ, 1);\n",
               "#define W(x, ...) THIRD(0, ##__VA_ARGS__, #x, #x \"!\")\nconst char* s = ⟦W(θ,);\n",
               concat(only_nvrtcs, "const char* s = ⟦XSTR(θ = N);\n")}) {
    EXPECT_THAT(check(kernel("\n" + code + "*x = s[0];", macros)),
                ElementsAre(ErrorAtMark(HasSubstr("[mangled-text]"))))
        << code;
  }
}

TEST(Predefined, AnAssertThatIsAnArgumentIsKept) {
  EXPECT_THAT(compile(kernel("float ρ = *x; APPLY(assert, ρ > 0);", "#define APPLY(f, a) f(a)\n")),
              HasSubstr("{207, 129,"));
}

TEST(Predefined, AnAssertIsKeptBesideTheToolkitsHeadersAndUnderAnotherName) {
  for (const char* before :
       {"#define ASSERT assert\n",
        "#include <cuda/std/cassert>\n#include <cuda/std/cmath>\n#define ASSERT assert\n"})
    EXPECT_THAT(compile(kernel("float ρ = *x; ASSERT(ρ > 0);", before)), HasSubstr("{207, 129,"));
}

TEST(Predefined, AHeaderThatAQuestionChoseIsNeverSwapped) {
  const Folder folder;
  folder.write("clang.h", "");
  folder.write("nvrtc.h", "#error\n");
  folder.write("k.cu",
               "#if __has_builtin(__builtin_elementwise_abs)\n#define H \"clang.h\"\n#else\n#define H "
               "\"nvrtc.h\"\n#endif\n#include H\n");
  EXPECT_THAT(folder.glyphcc({"check", "k.cu"}), exits(1, HasSubstr("nvrtc.h:1:")));
}

TEST(Predefined, TheLineInAnArgumentIsNvrtcs) {
  const std::string source = "#define T(n, x) (0 * sizeof #n + x)\n__device__ int a = T(@, __LINE__\n);\n";
  EXPECT_EQ(compile(replace_all(source, "@", "θ"), {"-Wno-mangled-text"}),
            compile(replace_all(source, "@", "t")));
}

}  // namespace
}  // namespace glyphcc::test
