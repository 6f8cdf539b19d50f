// `compile` on ordinary .cu files, which have host code too.
#include <glyphcc/archs.h>

#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

const std::string program = R"(#include <cstdio>
#include <string>
#include "units.h"
__constant__ float Δt;
template <class T> __device__ T ε;
template <class T> __global__ void Σ(T* x) { *x += Δt; }
namespace { __global__ void 隠(float* x) { *x = ω; } }
extern "C" __global__ void θstep(float* θ) { *θ += Δt; }
int main() { 隠<<<1, 1>>>(nullptr); std::puts("密度"); }
)";

class ThroughNvcc : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("k.cu", program);
    folder.write("units.h", "constexpr float ω = 4242;\n");
  }

  Finished compile(Strings options, const std::string& file = "k.cu") const {
    options.insert(options.begin(), {"compile", file});
    return folder.glyphcc(options);
  }

  Strings archs_of(const std::string& name) const {
    const auto archs = TargetArchs::read(folder.read(name));
    Strings names;
    for (const Arch& arch : archs ? archs->entries() : std::vector<Arch>()) names.push_back(arch.name());
    return names;
  }

  Folder folder;
};

TEST_F(ThroughNvcc, GivesNvccsOwnImageOfEachKind) {
  folder.write("a.cu",
               "namespace { __global__ void k(float* x) { *x = __sinf(*x) / N; } }\n"
               "int main() { k<<<1, 1>>>(nullptr); }\n");
  const std::pair<std::string, Strings> kinds[] = {
      {"a.ptx", {"-ptx", "-arch=sm_80"}},
      {"a.cubin", {"-cubin", "-arch=sm_80"}},
      {"a.cubin", {"-cubin", "-arch=compute_75", "-code=sm_86", "-lineinfo"}},
      {"a.ltoir", {"-ltoir", "-dlto", "-arch=sm_80"}},
      {"a.optixir", {"-optix-ir", "-arch=sm_80"}}};
  for (const auto& [name, options] : kinds) {
    Strings words = {nvcc, "a.cu", "-DN=3", "--use_fast_math", "-o", "bare"};
    extend(words, options);
    ASSERT_THAT(folder.run(words), succeeds());
    Strings own = {"-DN=3", "--use_fast_math"};
    extend(own, options);
    ASSERT_THAT(compile(own, "a.cu"), succeeds()) << name;
    EXPECT_TRUE(folder.read(name) == folder.read("bare")) << join(options, " ");
  }
}

TEST_F(ThroughNvcc, WritesAFatbinWithItsMapAndRule) {
  ASSERT_THAT(compile({"-arch=sm_80", "-arch=compute_90", "-arch=lto_90", "--symbol-map", "k.json", "-MD"}),
              succeeds());
  EXPECT_THAT(archs_of("k.fatbin"), testing::UnorderedElementsAre("sm_80", "compute_90", "lto_90"));
  EXPECT_THAT(folder.read("k.json"),
              AllOf(HasSubstr("\"θstep\""), HasSubstr("\"_u03B8step\""), HasSubstr("\"Δt\"")));
  EXPECT_EQ(folder.read("k.d"), "k.fatbin: \\\n  k.cu \\\n  units.h\nunits.h:\n");
}

TEST(SeveralArchitectures, ListTheSymbolsOfEach) {
  const Folder folder;
  folder.write("k.cu", "__global__ void θ() {}\n#if __CUDA_ARCH__ >= 900\n__global__ void ω() {}\n#endif\n");
  ASSERT_THAT(
      folder.glyphcc({"compile", "k.cu", "-arch=sm_80", "-arch=sm_90", "--symbol-map=k.json", "-o", "k.h"}),
      succeeds());
  const std::string map = folder.read("k.json");
  EXPECT_THAT(map, HasSubstr("\"ω\""));
  EXPECT_EQ(map.find("\"θ\""), map.rfind("\"θ\""));
  EXPECT_THAT(folder.read("k.h"), AllOf(HasSubstr("_u03B8"), HasSubstr("_u03C9")));
}

TEST_F(ThroughNvcc, RestoresNamesEmbedsAndKeeps) {
  ASSERT_THAT(compile({"-arch=sm_80", "--symbols=original", "-o", "k.h", "--keep", "kept"}), succeeds());
  EXPECT_THAT(folder.read("k.h"), HasSubstr(R"("\316\270step") == 0) return "\316\270step")"));
  EXPECT_THAT(folder.read("kept/k.ii"), HasSubstr("_u03C9 = 4242"));
  EXPECT_THAT(folder.read("kept/compiler.options"), HasSubstr("-cubin\n"));
}

TEST_F(ThroughNvcc, InstantiatesNamedKernelsAndVariables) {
  folder.write("odd $name.cu", program);
  for (const char* file : {"k.cu", "odd $name.cu"}) {
    ASSERT_THAT(compile({"--name", "Σ<double>", "--name", "&ε<int>", "--name", "隠", "--symbol-map", "k.json",
                         "-o", "k.ptx"},
                        file),
                succeeds());
    const std::string map = folder.read("k.json");
    const std::string ptx = folder.read("k.ptx");
    for (const char* name : {"Σ<double>", "&ε<int>", "隠"}) {
      const std::string lead = concat("\"name\": \"", name, "\",\n      \"symbol\": \"");
      ASSERT_THAT(map, HasSubstr(lead));
      const std::string rest = map.substr(map.rfind(lead) + lead.size());
      EXPECT_THAT(ptx, HasSubstr(" _Z" + rest.substr(2, rest.find('"') - 2))) << name;
    }
    EXPECT_THAT(ptx, Not(HasSubstr("glyphcc_name")));
  }
  EXPECT_THAT(compile({"--name", "Σ<τ>"}),
              exits(1, AllOf(HasSubstr("\"τ\" is undefined"), Not(HasSubstr("__nv")))));
  EXPECT_THAT(compile({"--name", "0"}), exits(1, HasSubstr("neither a kernel")));
}

TEST_F(ThroughNvcc, EachArchitectureKnowsOfTheOthers) {
  folder.write("k.cu",
               "constexpr int list[] = {__CUDA_ARCH_LIST__};\n"
               "static_assert(sizeof list == 8 && list[0] == 800 && list[1] == 900);\nint main() {}\n");
  EXPECT_THAT(compile({"-arch=sm_90", "-arch=sm_80"}), succeeds());
}

TEST_F(ThroughNvcc, RelocatableUnitsLink) {
  folder.write("a.cu", "static __device__ int n;\n__device__ int ψ() { return ++n; }\nvoid host_a() {}\n");
  folder.write(
      "b.cu",
      "static __device__ int n;\n__device__ int ψ();\n__global__ void k() { n += ψ(); }\nint main() {}\n");
  for (const std::string kind : {".ptx", ".ltoir"}) {
    for (const std::string stem : {"a", "b"})
      ASSERT_THAT(
          compile({kind == ".ptx" ? "-rdc" : "-dlto", "-arch=sm_80", "-o", stem + kind}, stem + ".cu"),
          succeeds());
    EXPECT_THAT(folder.glyphcc({"link", "a" + kind, "b" + kind, "-arch=sm_80", "-o", "k.cubin"}), succeeds())
        << kind;
  }
}

TEST_F(ThroughNvcc, IsChosenOnlyForHostCode) {
  const auto compiler = [&](const std::string& text, Strings options = {}) {
    folder.write("c.cu", text);
    options.emplace_back("-v");
    const std::string said = compile(options, "c.cu").err;
    return said.substr(0, said.find(':', sizeof "glyphcc"));
  };
  EXPECT_EQ(compiler(kernel("")), "glyphcc: NVRTC");
  EXPECT_EQ(compiler("#include <cstdio>\n#ifdef HOST\n#include <vector>\nint main() {}\n#endif\n"),
            "glyphcc: NVRTC");
  EXPECT_EQ(
      compiler("__device__ int main() { return 0; }\nnamespace n { __device__ int main(); }\n", {"-rdc"}),
      "glyphcc: NVRTC");
  EXPECT_EQ(compiler("int f() { return 0; }\n", {"-default-device"}), "glyphcc: NVRTC");
  EXPECT_EQ(compiler("void launch() {}\n"), "glyphcc: nvcc");
  EXPECT_EQ(compiler("void launch() {}\n", {"--no-nvcc"}), "glyphcc: NVRTC");
  EXPECT_EQ(compiler(kernel(""), {"--backend=nvcc"}), "glyphcc: nvcc");
  folder.write(".glyphcc.yaml", "backend: nvcc\n");
  EXPECT_EQ(compiler(kernel("")), "glyphcc: nvcc");
  EXPECT_EQ(compiler(kernel(""), {"-default-device"}), "glyphcc: NVRTC");
}

TEST_F(ThroughNvcc, TheLexerSparesNvrtcACompile) {
  for (const char* text :
       {"#include <vector>\n", "#include \"guarded.h\"\n", "__global__ void k() {}\nint main() {}\n"}) {
    const Folder fresh;
    fresh.write("guarded.h", "#ifndef G\n#define G\n#include <iostream>\n#endif\n");
    fresh.write("c.cu", text);
    EXPECT_THAT(fresh.glyphcc({"compile", "c.cu"}), succeeds());
    EXPECT_THAT(fresh.glyphcc({"cache", "stats"}).out, testing::ContainsRegex("misses +1\n")) << text;
  }
}

TEST_F(ThroughNvcc, IsNotChosenForAHeaderThatAGuardKeepsOut) {
  const std::string guarded = "#ifndef G\n#define G\n#include <vector>\n#endif\n";
  const std::pair<std::string, std::string> cases[] = {
      {"#define G\n#include \"h.h\"\n", guarded},
      {"#ifdef HOST\n#include \"h.h\"\n#endif\n", guarded},
      {"#include \"h.h\"\n", "#ifndef G\n#define G\n#else\n#include <vector>\n#endif\n"},
      {"#include \"h.h\"\n", "#ifndef G\n#define G\n#endif\n#ifdef HOST\n#include <vector>\n#endif\n"},
      {"#include \"h.h\"\n", replace_all(guarded, "G", "__CUDACC_RTC__")}};
  for (const auto& [text, header] : cases) {
    folder.write("c.cu", text);
    folder.write("h.h", header);
    EXPECT_THAT(compile({"-v"}, "c.cu"), exits(0, StartsWith("glyphcc: NVRTC"))) << text << header;
  }
  folder.write("h.h", guarded);
  EXPECT_THAT(compile({"-v", "-DG"}, "c.cu"), exits(0, StartsWith("glyphcc: NVRTC")));
}

TEST(Outputs, BothCompilersMakeOptixIrAndLtoIr) {
  for (const std::string backend : {"--backend=nvrtc", "--backend=nvcc"}) {
    const Folder folder;
    folder.write(
        "k.cu",
        "extern \"C\" __global__ void __raygen__θ() { asm volatile(\"call _of_the_loader, ();\"); }\n");
    for (const char* option : {"--optix-ir", "-dlto", "-ptx"})
      EXPECT_THAT(folder.glyphcc({"compile", "k.cu", backend, option, "-arch=sm_80"}), succeeds())
          << backend << option;
    EXPECT_THAT(folder.glyphcc({"compile", "k.cu", backend, "-o", "named.optixir", "-arch=sm_80"}),
                succeeds());
    EXPECT_THAT(folder.read("k.ptx"), HasSubstr(".target sm_80"));
    for (const char* name : {"k.optixir", "named.optixir", "k.ltoir"})
      EXPECT_THAT(folder.read(name), StartsWith("\xED\x43\x4E\x7F")) << backend << name;
    EXPECT_NE(folder.read("k.optixir"), folder.read("k.ltoir"));
    EXPECT_THAT(folder.glyphcc({"compile", "k.cu", backend, "-o", "k.cubin"}),
                exits(1, HasSubstr("_of_the_loader")));
  }
}

TEST(Outputs, AnOptionThatContradictsTheKindIsRefused) {
  const Folder folder;
  folder.write("k.cu", kernel("*x = 1;"));
  for (const char* line :
       {"-dlto -o out.ptx", "-dlto -o out.cubin", "-arch=lto_80 -o out.cubin", "--optix-ir -o out.ptx",
        "--optix-ir -o out.fatbin", "--optix-ir -dlto -o out", "-ptx -o out.cubin", "-dlto -o out.optixir",
        "--optix-ir -arch=sm_80 -arch=sm_90 -o out.h", "-fdevice-syntax-only -o out.ptx"}) {
    Strings words = {"compile", "k.cu"};
    for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
    EXPECT_THAT(folder.glyphcc(words), exits(2, HasSubstr("error: "))) << line;
    EXPECT_FALSE(folder.has(words.back())) << line;
  }
}

}  // namespace
}  // namespace glyphcc::test
