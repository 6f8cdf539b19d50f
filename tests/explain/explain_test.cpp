// What Clang adds to the compilers' errors.
#include <ranges>

#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

const std::string host = "#include <vector>\n__global__ void θstep(float* x, int n) { x[n] = 1; }\n";

/// `source`, less its marks, with the fixes of `error` made.
std::string fixed(const std::string& source, const Diagnostic& error) {
  std::string text = replace_all(replace_all(source, "⟦", ""), "⟧", "");
  for (const auto& fix : std::views::reverse(error.fixes)) {
    size_t start = 0;
    for (uint32_t line = 1; line < fix.place.line; ++line) start = text.find('\n', start) + 1;
    text.replace(start + fix.place.column - 1, fix.place.end_column - fix.place.column, fix.replacement);
  }
  return text;
}

struct Mistake {
  const char* name;
  std::string source;
  std::string says;  ///< In the error or its notes.
  bool has_fix = true;
  Strings options;
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

const Strings nvrtc = {"--backend=nvrtc"};

/// More than nvcc skips in search of a bracket.
const std::string statements = join(Strings(40, "    a[i] = 1;\n"), "");

const Mistake mistakes[] = {
    {"Semicolon", kernel("  float Σ = 0⟦\n\n  // sum\n  for (int i = 0; i < 4; ++i) Σ += x[i];\n  *x = Σ;"),
     ";"},
    {"SemicolonAfterAMacro",
     host + "#define TRY(x) (void)(x)\nint main() {\n  TRY(cudaFree(0))⟦\n  return 0;\n}\n", ";"},
    {"SemicolonAfterAStruct",
     host + "struct P { int n; }⟦\nconstexpr int N = 2;\nint a[N];\nint main() { return a[0]; }\n", ";"},
    {"Parenthesis", kernel("*x = sinf(*x + 1⟦;"), "to match this '('"},
    {"ParenthesisBeforeABlock", kernel("  if (*x > 0⟦ {\n    *x = 1;\n  }"), "to match this '('"},
    {"ParenthesisOfAMacro", kernel("  TRY(sinf(*x)⟦;\n  *x = 1;", "#define TRY(x) (void)(x)\n"),
     "to match this '('", true, nvrtc},
    {"ParenthesisOfAMacroOnTheHost",
     host + "#define TRY(x) (void)(x)\nint main() {\n  TRY(cudaFree(\n      0)⟦;\n}\n", "to match this '('"},
    {"SemicolonBeforeASkippedBranch",
     host + "int main() {\n  int n = 1⟦\n#ifdef LOUD\n  n = 2;\n#endif\n  return n;\n}\n", ";"},
    {"SemicolonAfterACastToAHeadersType",
     host + "int main() {\n  void* p = 0;\n  p = (uint*)p⟦\n  p = 0;\n}\n", ";"},
    {"ParenthesisOfALongLoop",
     concat(host, "void f(int* a) {\n  for (int i = 0; i < 2; i++⟦ {\n", statements, "  }\n}\n",
            "void g(int* a, int i) {\n", statements, "}\n"),
     "to match this '('"},
    {"Quote", kernel("  printf(⟦\"a);\n  return;"), "missing closing quote", false},
    {"QuoteOnTheHost", host + "void say(const char*);\nint main() {\n  say(⟦\"a);\n  return 0;\n}\n",
     "missing closing quote", false},
    {"BraceTooMany",
     host + "int main() {\n  int n = 1;\n  if (n)\n    n = 2;\n  ⟦}⟧\n  cudaFree(0);\n  return n;\n}\n",
     "extraneous closing brace", false},
    {"Bracket", kernel("*x = x[1⟦;"), "to match this '['"},
    {"BraceOfABlock", kernel("  if (*x > 0) {\n    *x = 1;⟦ // one\n  *x += 2;") + "__global__ void j() {}\n",
     "k.cu:2:15: note: to match this '{'"},
    {"BraceOfAFunction",
     host + "void f() {\n  cudaFree(0);⟦\n\ntemplate <class T> void g(T) {}\nint main() { g(1); }\n",
     "to match this '{'"},
    {"BraceInANamespace",
     "namespace n {\n__device__ int f() {\n  return 1;⟦\n__device__ int g() {\n  return 2;\n}\n}\n",
     "to match this '{'", true, nvrtc},
    {"TooFewArguments", kernel("*x = φ(1⟦);", "__device__ float φ(float a, float b) { return a * b; }\n"),
     "k.cu:1:18: note: candidate function not viable: requires 2 arguments", false},
    {"TypeOfABuiltIn", kernel("φ(⟦threadIdx.x);", "__device__ void φ(float*) {}\n"),
     "from 'const unsigned int' to 'float *'", false},
    {"CandidatesOfALibrary", "#include <iostream>\nstruct P {};\nint main() { std::cout ⟦<< P(); }\n",
     "more candidates, not shown", false},
    {"DotOnAPointer", "struct P { float θ; };\n__global__ void k(P* p) { ⟦p.θ = 1; }\n",
     "did you mean to use '->'"},
    {"NameOfTheToolkit", kernel("*x = ⟦__half2flaot⟧(__half(1));", "#include <cuda_fp16.h>\n"),
     "did you mean '__half2float'"},
    {"RareBuiltIn", kernel("*x = ⟦__saturateff⟧(*x);"), "did you mean '__saturatef'"},
    {"NameOfTheRuntime", host + "int main() { ⟦cudaDeviceSyncronize⟧(); }\n",
     "did you mean 'cudaDeviceSynchronize'"},
    {"MemberOfALibrary", host + "int main() { std::vector<int> v; v.⟦push_bak⟧(1); }\n",
     "did you mean 'push_back'"},
    {"TemplateOfALibrary", host + "int main() {\n  std::⟦vectr⟧<int> v;\n  return v.size();\n}\n",
     "did you mean 'vector'"},
    {"Keyword", kernel("const ⟦flot⟧ a = 1;\n*x = a;"), "did you mean 'float'"},
    {"TemplateArgument", "template <int N> __device__ void f() {}\n__global__ void k(int n) { f<⟦n>(); }\n",
     "template parameter 'N'", false},
    {"TwoChevrons", host + "void go(float* x) { ⟦θstep⟧<<1, 1>>(x, 0); }\n", "'<<<' and '>>>'"},
    {"ChevronsAfterATemplate",
     "template <int> __global__ void k() {}\nint main() { ⟦k⟧<2><<<1 << 2, 1>>(); }\n", "'<<<' and '>>>'"},
    {"HostCall",
     "#include <vector>\nfloat φ(float a) { return a; }\n__global__ void k(float* x) { *x = ⟦φ⟧(*x); }\n",
     "| __host__ __device__"},
    {"TypeOfC", "// A kernel.\n__global__ void k(⟦int64_t⟧* p, uint8_t q) { *p = q; }\n",
     "| #include <stdint.h>", true, nvrtc},
    {"TypeOfTheToolkit", kernel("⟦__half⟧ h = *x;\n*x = h;"), "<cuda_fp16.h>", true, nvrtc},
    {"TypeOfTheHost", host + "int main() {\n  std::⟦map⟧<int, int> m;\n  m[1] = 2;\n  return m.size();\n}\n",
     "<map>"},
};

class Explains : public testing::TestWithParam<Mistake> {};

TEST_P(Explains, AsOneErrorWithAFixThatWorks) {
  const Mistake& mistake = GetParam();
  const Folder folder;
  folder.write("k.cu", mistake.source);
  Strings words = {"k.cu"};
  extend(words, mistake.options);
  const std::vector<Diagnostic> all = folder.check(words);
  ASSERT_THAT(all, ElementsAre(ErrorAtMark()));
  words.insert(words.begin(), "check");
  EXPECT_THAT(folder.glyphcc(words), exits(1, HasSubstr(mistake.says)));
  ASSERT_EQ(!all[0].fixes.empty(), mistake.has_fix);
  if (!mistake.has_fix) return;
  folder.write("k.cu", fixed(mistake.source, all[0]));
  EXPECT_THAT(folder.glyphcc(words), succeeds()) << folder.read("k.cu");
}

INSTANTIATE_TEST_SUITE_P(Mistakes, Explains, testing::ValuesIn(mistakes),
                         [](const auto& one) { return one.param.name; });

TEST(Explain, KeepsFaultsThatAreApart) {
  const std::string body = "float a = 1⟦\nx[0] = 2;\nx[1] = ⟦τ⟧;\nx[2] = ⟦x.y;";
  for (const std::string& before : {std::string(), host})
    EXPECT_THAT(check(kernel(body, before), {"-w"}), ElementsAre(ErrorAtMark(), ErrorAtMark(), ErrorAtMark()))
        << before;
  EXPECT_THAT(check(kernel("x[0] = ⟦x.y + 1⟦\nx[1] = 2;", "#include <cuda_fp16.h>\n")),
              ElementsAre(ErrorAtMark(), ErrorAtMark()));
  EXPECT_THAT(check(host + "int main() {\n  cudaFree(0)⟦\n  std::⟦map⟧<int, int> m;\n}\n"),
              Contains(ErrorAtMark(HasSubstr(";"))));
}

TEST(Explain, FindsAMissingTokenInAHeader) {
  const Folder folder;
  folder.write("k.cu", "#include \"p.h\"\n#include <vector>\nint main() {}\n");
  for (const char* header : {"struct P { int n; }⟦\n", "inline int f() {\n  return 1;⟦\n"}) {
    folder.write("p.h", header);
    EXPECT_THAT(folder.check(), ElementsAre(ErrorAtMark())) << header;
  }
}

TEST(Explain, AddsNothingThatOnlyClangDislikes) {
  const std::string source =
      host + "#ifdef __clang__\nint broken = ;\n#endif\nvoid go(float* x) { θstep << <1, 1 >> > (x, 0); }\n";
  EXPECT_THAT(check(source), IsEmpty());
  EXPECT_THAT(check(source + "int main() { return ⟦nothing_like_it⟧; }\n"), ElementsAre(ErrorAtMark()));
}

TEST(Explain, WorksForOpenCl) {
  const Folder folder;
  const std::string source = "typedef struct { float ρ; } P;\nkernel void θ(global P* p) {\n  p⟦.ρ = 1;\n}\n";
  folder.write("k.cl", source);
  const std::vector<Diagnostic> all = folder.check({"k.cl"});
  ASSERT_THAT(all, ElementsAre(ErrorAtMark()));
  EXPECT_THAT(fixed(source, all[0]), HasSubstr("p->ρ"));
}

TEST(Explain, WorksBehindWrapForTheSourceAtFault) {
  const Folder folder;
  folder.write("a.cu", "int ω;\n");
  folder.write("b.cu", host + "int main() { cudaFre(0); }\n");
  EXPECT_THAT(folder.glyphcc({"wrap", nvcc, "-c", "a.cu", "b.cu"}).err,
              HasSubstr("b.cu:3:14: error: identifier \"cudaFre\" is undefined; did you mean 'cudaFree'?"));
  folder.write("c.cpp", "#include <vector>\nint f(int ∇) {\n  if (∇) {\n    return 1;\n  return 2;\n}\n");
  EXPECT_THAT(folder.glyphcc({"wrap", "g++", "-c", "c.cpp"}),
              exits(1, HasSubstr("c.cpp:4:14: error: expected '}'")));
  folder.write("d.c", "#include <vector>\nint f(std::vector<int> ∇) { return ∇.sise(); }\n");
  const std::string as_stated = folder.glyphcc({"wrap", "gcc", "-x", "c++", "-c", "d.c"}).err;
  EXPECT_EQ(as_stated, folder.glyphcc({"wrap", "g++", "-c", "d.c"}).err);
}

/// A script in the place of the host compiler tells whether the real headers have been looked for.
TEST(Explain, ReadsTheRealHeadersOnlyWhereTheyCanHelp) {
  const std::string half = "#include <cuda_fp16.h>\n";
  const std::pair<std::string, bool> cases[] = {
      {kernel("*x = __half(1);", half), false},
      {kernel("*x = nothing_like_it;"), false},
      {kernel("*x = __half(1)", half), false},
      {kernel("*x = nothing_like_it;", half) + "#include \"absent.h\"\n", false},
      {kernel("*x = nothing_like_it;", half), true}};
  for (const auto& [source, is_read] : cases) {
    Folder folder;
    folder.write("bin/c++", concat("#!/bin/sh\necho >>'", folder.path("asked"), "'\nexec g++ \"$@\"\n"));
    ASSERT_THAT(folder.run({"chmod", "+x", "bin/c++"}), succeeds());
    folder.environment.push_back(concat("PATH=", folder.path("bin"), ':', environment("PATH")));
    folder.write("k.cu", source);
    const std::vector<Diagnostic> first = folder.check({"k.cu", "--backend=nvrtc"});
    EXPECT_EQ(folder.check({"k.cu", "--backend=nvrtc"}), first);
    EXPECT_EQ(folder.has("asked") ? folder.read("asked") : "", is_read ? "\n" : "") << source;
  }
}

}  // namespace
}  // namespace glyphcc::test
