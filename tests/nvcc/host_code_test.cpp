// Host code where only NVRTC may be used.
#include <glyphcc/glyphcc.hpp>

#include "kit/kit.h"

namespace glyphcc::test {
namespace {

const Strings only_nvrtc = {"--backend=nvrtc"};

TEST(HostCode, IsOneErrorAtItsFirstPlace) {
  const auto is_the_error = [] {
    return ElementsAre(
        ErrorAtMark(AllOf(HasSubstr("use --backend=nvcc [host-code]"), Not(HasSubstr("default-device")))));
  };
  for (const char* host : {"void ⟦起動⟧(float* x) { k<<<1, 1>>>(x); }\nint main() { cudaFree(0); }\n",
                           "int ⟦count⟧ = 0;\nint main() {}\n", "__host__ void ⟦f⟧() {}\nvoid g() {}\n",
                           "int ⟦main⟧() {}\n#include <vector>\n"}) {
    const std::vector<Diagnostic> all = check(kernel("") + host, only_nvrtc);
    EXPECT_THAT(all, is_the_error()) << host;
    EXPECT_THAT(all.at(0).fixes, IsEmpty()) << host;
  }
}

TEST(HostCode, AnUnannotatedHelperGetsAFix) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "float 平方(float x) { return x * x; }"},
      {"template <class T, class = A<A<T>>> ", "inline T 平方(T x) { return x * x; }"},
      {"extern \"C\" ", "float\n平方(float x) { return x * x; }"},
      {"[[nodiscard]] ", "static float 平方(float x) { return x * x; }"}};
  for (const auto& [before, rest] : cases) {
    const std::string head = "template <class> struct A;\n" + before;
    const std::string tail = concat(rest, '\n', kernel("*x = 平方(*x);"));
    const std::vector<Diagnostic> all = check(head + tail, only_nvrtc);
    ASSERT_THAT(all, SizeIs(1)) << rest;
    ASSERT_THAT(all[0].fixes, SizeIs(1)) << rest;
    EXPECT_EQ(all[0].fixes[0].place.line, 2U);
    EXPECT_EQ(all[0].fixes[0].place.column, before.size() + 1);
    EXPECT_THAT(check(concat(head, all[0].fixes[0].replacement, tail), only_nvrtc), IsEmpty());
  }
}

TEST(HostCode, HelpersHideNoOtherError) {
  const std::vector<Diagnostic> all =
      check("int ⟦f⟧() { return 1; }\nint g() { return 2; }\n" + kernel("*x = f() + g() + ⟦τ⟧;"), only_nvrtc);
  ASSERT_THAT(all, ElementsAre(ErrorAtMark(HasSubstr("add __device__")), ErrorAtMark(HasSubstr("τ"))));
  EXPECT_THAT(all[0].fixes, SizeIs(2));
}

TEST(HostCode, AProgramThatCompilesAtRunTimeIsNotSentToNvcc) {
  const auto module = build({{{"k.cu", "int main() {}\n"}}});
  ASSERT_TRUE(module);
  ASSERT_THAT(module->diagnostics(), SizeIs(1));
  EXPECT_THAT(module->diagnostics()[0].message, AllOf(HasSubstr("host code"), Not(HasSubstr("nvcc"))));
}

TEST(HostCode, AFileThatExpectsNvrtcsOwnErrorsIsUpdated) {
  const Folder folder;
  folder.write("k.cu",
               "// verify-flags: --backend=nvrtc\nvoid f() {}  // expected-error@:6 {{in JIT mode}}\n"
               "int main() {}  // expected-error {{-default-device}}\n");
  EXPECT_THAT(folder.glyphcc({"verify", "k.cu"}),
              exits(1, HasSubstr("the actual error: 'f' has no __device__")));
  EXPECT_THAT(folder.glyphcc({"verify", "k.cu", "--update"}), succeeds());
  EXPECT_THAT(folder.read("k.cu"), AllOf(HasSubstr("host code"), Not(HasSubstr("JIT"))));
  EXPECT_THAT(folder.glyphcc({"verify", "k.cu"}), succeeds());
}

}  // namespace
}  // namespace glyphcc::test
