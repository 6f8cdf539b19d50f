// `__func__`, `__PRETTY_FUNCTION__` and `assert` show the user's spelling, by every route that compiles.
#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

/// How PTX writes `text` as the start of an array.
std::string in_ptx(std::string_view text) {
  Strings bytes;
  for (const char c : text) bytes.push_back(concat(int{static_cast<uint8_t>(c)}));
  return "= {" + join(bytes, ", ");
}

std::string with_unsigned_bytes(std::string ptx) {
  for (int byte = 128; byte < 256; ++byte) ptx = replace_all(ptx, concat(byte - 256, ','), concat(byte, ','));
  return ptx;
}

/// It asks for each as a constant of the right size, and for a text that outlives its function.
constexpr std::string_view constants = R"(
struct 密度 {};
template <int size> __device__ constexpr bool same(const char (&a)[size], const char (&b)[size], int at = 0) {
  return at == size || (a[at] == b[at] && same(a, b, at + 1));
}
#define NAME __func__
#if defined(__func__) || defined(__PRETTY_FUNCTION__)
#error
#endif
__device__ const char* ∇𝑥() { static_assert(same(NAME, "∇𝑥") && same(__FUNCTION__, "∇𝑥"), ""); return __func__; }
__device__ void x_u2207() { static_assert(same(__func__, "x_u2207"), ""); }
template <class T> __device__ const char* ∂() { return __PRETTY_FUNCTION__; }
)";

class DeviceFunctionNames : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Compilers, DeviceFunctionNames,
                         testing::Values("--backend=nvrtc", "--backend=nvcc"));

TEST_P(DeviceFunctionNames, AreConstantsInTheUsersSpelling) {
  const std::string source =
      concat(constants, "__global__ void k(const char** p) { p[0] = ∇𝑥(); p[1] = ∂<密度>(); }\n");
  for (const char* standard : {"-std=c++11", "-std=c++20"}) {
    // The prelude has no name that the user's macros could change.
    EXPECT_THAT(
        with_unsigned_bytes(compile(source, {GetParam(), standard, "-Dlate=", "-Dpart=", "-Dchars="})),
        AllOf(HasSubstr(in_ptx("∇𝑥")), HasSubstr(in_ptx("const char *∂() [with T = 密度]"))));
  }
}

TEST_P(DeviceFunctionNames, AreInAFailedAssertion) {
  for (const char* condition : {"n > 0", "n > ε"}) {
    const std::string source =
        concat("#include <assert.h>\n__global__ void Δ(int n, int ε) { assert(", condition, "); }\n");
    EXPECT_THAT(with_unsigned_bytes(compile(source, {GetParam()})),
                AllOf(HasSubstr(in_ptx("void Δ(int, int)")), Not(HasSubstr(in_ptx("void _u")))));
  }
}

TEST_P(DeviceFunctionNames, AreStringifiedAsTheyAreWritten) {
  const std::string source =
      "#define S(x) #x\n#define LATER(x) S(x)\n#define BOTH(x) (sizeof(#x) + sizeof(x))\n"
      "__global__ void Δ() {\n"
      "  static_assert(sizeof(S(f(__func__))) == 12 && sizeof(LATER(__FUNCTION__)) == 13, \"\");\n"
      "  static_assert(BOTH(__func__) == 9 + 3, \"\");\n}\n";
  EXPECT_THAT(check(source, {GetParam()}), IsEmpty());
}

TEST(FunctionNames, AreInNvrtcsOwnAssertAndNotInTheSymbolMap) {
  const Folder folder;
  folder.write("k.cu", "__global__ void Δ(int n) { assert(n > 0); }\n");
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "-o", "k.ptx", "--symbol-map", "map.json"}), succeeds());
  EXPECT_THAT(with_unsigned_bytes(folder.read("k.ptx")), HasSubstr(in_ptx("void Δ(int)")));
  EXPECT_THAT(folder.read("map.json"), Not(HasSubstr("__glyphcc")));
  EXPECT_THAT(compile(folder.read("k.cu"), {"-DNDEBUG"}), Not(HasSubstr("assertfail")));
}

std::string printed_by(const std::string& text, Strings words) {
  const Folder folder;
  folder.write("a.txt", "#include <stdio.h>\n" + text);
  extend(words, {"-Wall", "a.txt"});
  EXPECT_THAT(wrap(folder, words), succeeds());
  return folder.run({"./a.out"}).out;
}

TEST(FunctionNames, OfAHostNameThatStaysMangled) {
  const std::string text =
      concat(constants, "int main() { x_u2207(); printf(\"%s %s\", ∇𝑥(), ∂<密度>()); }\n");
  EXPECT_EQ(printed_by(text, {"g++", "-D__device__=", "-xc++"}), "∇𝑥 const char* ∂() [with T = 密度]");
}

TEST(FunctionNames, AreDemangledAtRunTimeWhereTheyCannotBeConstants) {
  const std::string long_name(600, 'a');
  const std::string text =
      concat("template <int n> const char* ∇", long_name, "() { return __PRETTY_FUNCTION__; }\n",
             "int main() { printf(\"%s %s\", ∇", long_name, "<1>(), ∇", long_name, "<2>()); }\n");
  for (const char* standard : {"-std=c++98", "-std=c++17"}) {
    EXPECT_EQ(printed_by(text, {"g++", standard, "-xc++"}),
              concat("const char* ∇", long_name, "() [with int n = 1] const char* ∇", long_name,
                     "() [with int n = 2]"));
  }
}

TEST(FunctionNames, InC) {
  const std::string text = R"(typedef struct { int a; } ∂t;
static __attribute__((noinline)) const char* ∇f(∂t a) { _Static_assert(sizeof __func__ == 5, ""); return __func__; }
int (*∇g(int (*∂)(void)))(void) { printf("%s ", __func__); return ∂; }
∂t (∇h)(void) { printf("%s ", __PRETTY_FUNCTION__); return (∂t){0}; }
∂t θ(∂t ∇) { printf("%s ", __func__); return ∇; }
int main(void) { ∇g(0); printf("%s ", ∇f(θ(∇h()))); printf("%s", __func__); }
)";
  for (const char* compiler : {"gcc", GLYPHCC_TEST_CLANG})
    EXPECT_EQ(printed_by(text, {compiler, "-std=gnu17", "-xc"}), "∇g ∇h θ ∇f main");
}

TEST(FunctionNames, InOpenClAreRightOrRefused) {
  const Folder folder;
  folder.write(
      "k.cl",
      "kernel void Δ(global int* x) { char a[sizeof(__func__) == 3 ? 1 : -1]; printf(\"%s\", __func__); }\n");
  EXPECT_THAT(folder.check({"k.cl"}), IsEmpty());
  folder.write("k.cl", "kernel void Δ() { printf(\"%s\", ⟦__PRETTY_FUNCTION__⟧); }\n");
  EXPECT_THAT(folder.check({"k.cl"}), ElementsAre(ErrorAtMark(HasSubstr("[mangled-function-name]"))));
  EXPECT_THAT(folder.glyphcc({"check", "-Wno-error=mangled-function-name", "k.cl"}), exits(0));
}

}  // namespace
}  // namespace glyphcc::test
