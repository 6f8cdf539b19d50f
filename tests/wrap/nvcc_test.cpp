// `wrap` in front of nvcc.
#include <filesystem>

#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

TEST(WrapNvcc, BuildsALocalAndAMemberOfOneNameInBothOrders) {
  const std::string local = "float f(float a) { float θmax = a; return θmax; }\n";
  const std::string member = "struct stPath { float θmax; };\nfloat g(stPath p) { return p.θmax; }\n";
  for (const std::string& source : {local + member, member + local}) {
    const Folder folder;
    folder.write("k.cu", "\uFEFF" + source);
    EXPECT_THAT(wrap(folder, {nvcc, "-x", "cu", "-G", "--compile", "k.cu", "-o", "k.obj"}), succeeds());
    EXPECT_THAT(folder.read("k.obj"), HasSubstr("stPath"));
  }
}

TEST(WrapNvcc, LinksHostAndDeviceUnits) {
  const Folder folder;
  folder.write("in c/f.h", "int Σ(int α);\n#define SHOW(v) printf(#v \"=%d \", v)\n");
  folder.write("f.cu", R"(#include <f.h>
__constant__ float π;
__global__ void ∇step(float* x) { asm("// θ"); *x = π; }
int Σ(int α) {
  if (α < 0) ∇step<<<1, 1>>>(nullptr);
  static const char narrow[] = "é";
  static const char16_t wide[] = u"a" "θ";
  return α + ∂n + (narrow[1] == '\xA9' && wide[1] == 0x3B8 && sizeof wide == 6);
}
)");
  folder.write("main.cpp",
               "#include <stdio.h>\n#include <f.h>\nint main() { SHOW(Σ(∂n)); puts(__FILE__); }\n");
  folder.write("options", "-I \"in c\" -D∂n=2\n");
  ASSERT_THAT(
      wrap(folder, {nvcc, "--options-file", "options", "f.cu", "main.cpp", "-o", "app", cuda_libraries}),
      succeeds());
  EXPECT_EQ(folder.run({"./app"}).out, "Σ(∂n)=5 main.cpp\n");
}

TEST(WrapNvcc, TakesALiteralOperatorWithAGreekSuffix) {
  const Folder folder;
  const std::string source =
      "constexpr int operator\"\"_µm(unsigned long long n) { return n; }\n"
      "int operator\"\"_σ(const char*, decltype(sizeof 0) n) { return n; }\n"
      "int µ = 1;\nint main() { return 40_µm + \"a\"_σ + µ; }\n";
  for (const auto& [compiler, name] : {std::pair<std::string, std::string>{nvcc, "k.cu"}, {"g++", "k.cpp"}}) {
    folder.write(name, source);
    ASSERT_THAT(folder.glyphcc({"wrap", compiler, name, "-o", "app"}), succeeds());
    EXPECT_THAT(folder.run({folder.path("app")}), exits(42));
    EXPECT_THAT(folder.run({"nm", "app"}).out, HasSubstr(" µ\n"));
  }
}

TEST(WrapNvcc, MakesThePtxOfTheMangledTwin) {
  const Folder folder;
  folder.write("k.cu", "namespace { __device__ float π; }\n__global__ void ∇k(float* x) { *x = π++; }\n");
  ASSERT_THAT(wrap(folder, {nvcc, "-ptx", "-MD", "-MF", "k.d", folder.path("k.cu"), "-o", "ours.ptx"}),
              succeeds());
  EXPECT_THAT(folder.read("k.d"),
              AllOf(HasSubstr(": " + folder.path("k.cu")), Not(HasSubstr("glyphcc-mirror"))));
  folder.write(
      "k.cu",
      "namespace { __device__ float _u03C0; }\n__global__ void _u2207k(float* x) { *x = _u03C0++; }\n");
  ASSERT_THAT(folder.run({nvcc, "-ptx", folder.path("k.cu")}), succeeds());
  EXPECT_EQ(folder.read("ours.ptx"), folder.read("k.ptx"));
}

TEST(WrapNvcc, ExplainsSourceLinesThatStopPtxas) {
  const Folder folder;
  folder.write("k.cu", kernel("  *x = 1;  // θ"));
  EXPECT_THAT(wrap(folder, {nvcc, "-G", "-src-in-ptx", "-cubin", "k.cu"}),
              exits(255, HasSubstr("only ASCII; leave the option out")));
  folder.write("k.cu", kernel("  *x = 1;  // theta"));
  EXPECT_THAT(wrap(folder, {nvcc, "-G", "-src-in-ptx", "-ptx", "k.cu"}), succeeds());
  EXPECT_THAT(folder.read("k.ptx"), HasSubstr("// theta"));
}

TEST(WrapNvcc, UsesTheHostCompilerThatWasAskedFor) {
  Folder folder;
  folder.write("bin/gcc", "#!/bin/sh\nexec g++ -DFROM=chosen \"$@\"\n");
  std::filesystem::permissions(folder.path("bin/gcc"), std::filesystem::perms::owner_all);
  folder.write("a.cpp", "int ∂x = FROM;\n");
  const auto preprocessed = [&](Strings words) {
    words.insert(words.begin(), {nvcc, "-E", "a.cpp"});
    const Finished finished = wrap(folder, words);
    EXPECT_THAT(finished, succeeds());
    return finished.out;
  };
  const auto is_chosen = HasSubstr("_u2202x = chosen");
  EXPECT_THAT(preprocessed({}), HasSubstr("_u2202x = FROM"));
  EXPECT_THAT(preprocessed({"-ccbin", "bin/gcc"}), is_chosen);
  EXPECT_THAT(preprocessed({"--compiler-bindir=" + folder.path("bin")}), is_chosen);
  folder.write("options", "-ccbin bin\n");
  EXPECT_THAT(preprocessed({"-optf", "options"}), is_chosen);
  for (const char* setting : {"NVCC_CCBIN=bin/gcc", "NVCC_PREPEND_FLAGS=-O1 -ccbin=bin/gcc"}) {
    folder.environment.emplace_back(setting);
    EXPECT_THAT(preprocessed({}), is_chosen) << setting;
    folder.environment.pop_back();
  }
}

TEST(WrapNvcc, LocatesErrorsAndWarnings) {
  const Folder folder;
  folder.write("k.cu", kernel("  float   θ = TWO; /* é */ *x = θ + ⟦τ;", "#define TWO (1 + 1)\n"));
  EXPECT_THAT(headings(wrap(folder, {nvcc, "-ptx", "k.cu"})), ElementsAre(at_mark("\"τ\"")));
  folder.write("k.cu", kernel("  int   θ = 1,   ⟦∂u; *x = θ;"));
  EXPECT_THAT(headings(wrap(folder, {nvcc, "-ptx", "k.cu"}), "warning"), ElementsAre(at_mark("\"∂u\"")));
}

TEST(WrapNvcc, LocatesTheHostCompilersWarnings) {
  const Folder folder;
  folder.write("k.cu", "int f(int θ,     int ⟦∂x) { return θ; }\n");
  EXPECT_THAT(headings(wrap(folder, {nvcc, "-Xcompiler", "-Wunused-parameter", "-c", "k.cu"}), "warning"),
              ElementsAre(at_mark("'∂x'")));
}

TEST(WrapNvcc, ReportsALookalikeInTheDevicePass) {
  const Folder folder;
  folder.write("k.cu", kernel("#ifdef __CUDA_ARCH__\n  *x = 2 ⟦× 3;\n#endif"));
  EXPECT_THAT(headings(wrap(folder, {nvcc, "-ptx", "k.cu"})), ElementsAre(at_mark("MULTIPLICATION SIGN")));
}

TEST(WrapNvcc, ReadsStandardInput) {
  const Folder folder;
  folder.write("k.txt", "__global__ void ∇k() {}\n");
  EXPECT_THAT(folder.run({"sh", "-c", R"(cat k.txt | "$0" wrap "$1" -x cu -ptx -o k.ptx -)",
                          GLYPHCC_TEST_PROGRAM, nvcc}),
              succeeds());
  EXPECT_THAT(folder.read("k.ptx"), HasSubstr("_u2207k"));
}

}  // namespace
}  // namespace glyphcc::test
