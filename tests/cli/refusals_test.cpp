// Requests whose result would be wrong.
#include "compilers/toolkit.h"
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

TEST(OptionValues, ThatTheCompilerWouldRefuseAreRefused) {
  const Folder folder;
  folder.write("k.cu", kernel(""));
  for (const char* option : {"-rdc=0", "-rdc=", "--relocatable-device-code=yes", "-O=x", "--threads=-1",
                             "-cudart=x", "--default-stream=x"})
    EXPECT_THAT(folder.glyphcc({"compile", "k.cu", option}), exits(2, HasSubstr("is not a value"))) << option;
  for (const char* option : {"-rdc", "-rdc=false", "-dc", "-O3", "-t0", "--default-stream=per-thread"})
    EXPECT_THAT(folder.glyphcc({"compile", "k.cu", option}), succeeds()) << option;
}

TEST(LinkBesideLto, RefusesAFunctionThatBothDefine) {
  const Folder folder;
  const std::string shared = "inline __device__ __noinline__ int both() { return 1; }\n";
  folder.write("a.cu", shared + "__device__ int θ() { return both(); }");
  folder.write("uses.cu", shared + "__device__ int θ();\n" + kernel("*x = θ() + both();"));
  folder.write("defines.cu", "__device__ int θ() { return 2; }\n" + kernel("*x = θ();"));
  for (const std::string name : {"uses", "defines"})
    ASSERT_THAT(folder.glyphcc({"compile", name + ".cu", "-arch=sm_80", "-o", name + ".ltoir"}), succeeds());
  for (const char* first : {"a.cubin", "a.ptx"}) {
    ASSERT_THAT(folder.glyphcc({"compile", "a.cu", "-rdc", "-arch=sm_80", "-o", first}), succeeds());
    EXPECT_THAT(folder.glyphcc({"link", first, "uses.ltoir", "-o", "k.cubin"}), succeeds());
    EXPECT_THAT(folder.glyphcc({"link", first, "defines.ltoir", "-o", "k.cubin"}),
                exits(1, AllOf(HasSubstr("'θ()'"), HasSubstr(first), HasSubstr("defines.ltoir"))));
  }
}

TEST(SymbolMap, LeavesOutTheCompilersTables) {
  const Folder folder;
  folder.write("k.cu", "__device__ int π;\n" +
                           kernel("*x = sinf(*x); assert(π); const int a[] = {1, 5, 7, 9, 3}; *x += a[π];"));
  for (const char* output : {"k.ptx", "k.cubin"}) {
    ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "-arch=sm_80", "-o", output, "--symbol-map", "map"}),
                succeeds());
    EXPECT_THAT(folder.read("map"), AllOf(HasSubstr("π"), Not(HasSubstr("\"__"))));
  }
}

TEST(DeepJson, IsRefusedWithoutACrash) {
  const Folder folder;
  folder.write("k.cu", "");
  folder.write("compile_commands.json", std::string(1 << 20, '['));
  const Finished done = folder.glyphcc({"check", "k.cu"});
  EXPECT_THAT(done, exits(2));
  EXPECT_THAT(done.err, HasSubstr("nested more than"));
}

TEST(AnExtensionInCapitals, NamesTheSameLanguage) {
  const Folder folder;
  folder.write("K.CL", "__kernel void θ(__global int* x) { x[get_global_id(0)] = 1; }\n");
  EXPECT_THAT(folder.check({"."}), IsEmpty());
}

TEST(FixUnderIconv, LeavesAFileThatIcuReadsOtherwise) {
  const Folder folder;
  const std::string saved = encode("int a = ~1, b = 2\u3000+ 3;\n", "shift_jis");
  ASSERT_TRUE(write_file(folder.path("k.cpp"), saved));
  folder.write(
      "compile_commands.json",
      R"([{"directory": ".", "file": "k.cpp", "command": "g++ -finput-charset=shift_jis -c k.cpp"}])");
  EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=none", "k.cpp"}), Not(succeeds()));
  EXPECT_EQ(folder.read("k.cpp"), saved);
}

TEST(UnderExec, ACommentThatCompilersEndDifferentlyIsRightOrRefused) {
  const Folder folder;
  const auto compile_text = [&](const std::string& text, const Strings& options = {}) {
    std::ignore = write_file(folder.path("k.cu"), text);
    Strings words = {"exec"};
    extend(words, options);
    extend(words, {"--", GLYPHCC_TEST_BARE_NVRTC, find_toolkit({})->library, "k.cu", "k.ptx"});
    return folder.glyphcc(words);
  };
  for (const char* name : {"t", "θ"}) {
    const std::string source = kernel(concat("int ", name, " = 7001; // \\ \n*(int*)x = ", name, ";\n"));
    EXPECT_THAT(compile_text(source), exits(1, HasSubstr("error: this backslash continues")));
    EXPECT_THAT(compile_text(source, {"-Wno-error=backslash-space"}), exits(0));
  }
  ASSERT_THAT(compile_text(kernel("// note\r*(int*)x = 7002;\n")), exits(0));
  EXPECT_THAT(folder.read("k.ptx"), HasSubstr("7002"));
}

}  // namespace
}  // namespace glyphcc::test
