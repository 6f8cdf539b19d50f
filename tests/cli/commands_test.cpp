#include <algorithm>
#include <filesystem>

#include "compilers/toolkit.h"
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

const char* const physics =
    "__constant__ float π;\nextern \"C\" __global__ void θstep(float* x) { *x = π; }\n"
    "namespace 物理 { __global__ void φ(int) {} template <class T> __global__ void Σ(T* x) { *x = 1; } }\n";

TEST(Usage, EachMistakeIsOneLineWithItsCause) {
  const Folder folder;
  folder.write("k.cu", kernel(""));
  const std::pair<Strings, const char*> cases[] = {
      {{"compile", "absent.cu"}, "absent.cu"},
      {{"compile", "."}, "directory"},
      {{"compile"}, "needs a source file"},
      {{"compil", "k.cu"}, "did you mean 'compile'"},
      {{"compile", "k.cu", "--frobnicate"}, "--frobnicate"},
      {{"sanitize", "k.cu", "--frobnicate"}, "--frobnicate"},
      {{"compile", "k.cu", "-o"}, "needs a value"},
      {{"compile", "k.cu", "-c", "-o", "k.o"}, "glyphcc wrap nvcc"},
      {{"link", "k.cu", "-o", "k.fatbin"}, "makes a cubin"},
      {{"link", "k.cu", "-o", "k.cubin", "--emit=h"}, "does not apply"},
      {{"compile", "k.cu", "-arch=sm_7"}, "sm_75"},
      {{"compile", "k.cu", "-arch=compute_80", "-o", "k.cubin"}, "-arch=sm_80"},
      {{"compile", "k.cu", "-arch=sm_75", "-arch=sm_80", "-o", "k.ptx"}, "fatbin"},
      {{"compile", "k.cu", "-std=c++5"}, "c++17"},
      {{"compile", "k.cu", "--nvrtc", "no.so"}, "no.so"},
      {{"compile", "k.cu", "--nvrtc", "libm.so.6"}, "is not NVRTC"},
      {{"compile", "k.cu", "-o", "no/k.ptx"}, "create its folder"},
      {{"compile", "k.cu", "-o", "k.cu"}, "one of the sources"},
      {{"compile", "k.cu", "--keep", "."}, "write over"},
      {{"compile", "k.cu", "--input-charset=klingon"}, "klingon"},
      {{"compile", "k.cu", "-Wno-such"}, "odd-space"},
      {{"compile", "k.cu", "--timeout=soon"}, "soon"},
      {{"compile", "k.cu", "--symbols=original"}, "cubin"},
      {{"check", "k.cu", "-p", "."}, "compile_commands.json"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished finished = folder.glyphcc(arguments);
    EXPECT_THAT(finished, exits(2, AllOf(StartsWith("glyphcc: error: "), HasSubstr(cause))))
        << join(arguments, " ");
    EXPECT_EQ(std::ranges::count(finished.err, '\n'), 1) << finished.err;
  }
  EXPECT_EQ(folder.read("k.cu"), kernel(""));
}

TEST(Usage, EachCommandHasHelpWithAnExample) {
  const Folder folder;
  const std::string overview = folder.glyphcc({"--help"}).out;
  int commands = 0;
  for (const std::string_view line :
       split(std::string_view(overview).substr(0, overview.find("example:")), '\n')) {
    if (!line.starts_with("  ")) continue;
    const std::string name(split(trim(line), ' ').front());
    EXPECT_THAT(folder.glyphcc({name, "--help"}).out,
                AllOf(StartsWith("usage: glyphcc " + name), HasSubstr("\nexample")));
    ++commands;
  }
  EXPECT_GE(commands, 8);
  EXPECT_THAT(folder.glyphcc({"--version"}).out, HasSubstr("\nNVRTC 1"));
}

TEST(Compile, OptionsTakeEverySpelling) {
  const Folder folder;
  folder.write("my inc/h.h", "constexpr int γ = 4;");
  folder.write("k.cu",
               "#include <h.h>\n#ifdef GONE\n#error\n#endif\nstatic_assert(Α + Β + F(Γ) == γ + 2 && "
               "sizeof(S) == 5 && __CUDA_ARCH__ == 800, \"\");");
  folder.write("options",
               encode("\uFEFF--include-path 'my inc'\r\n--gpu-architecture compute_80\r\n-DΒ=2", "UTF-16LE"));
  EXPECT_THAT(folder.glyphcc({"compile", "k.cu", "@options", "-D", "Α", "--define-macro=Γ=1", "-DF(α)=α+2",
                              "-DS=\"θ a\"", "-DGONE", "-UGONE", "-maxrregcount", "32", "--use_fast_math",
                              "-O3", "-rdc", "true", "-o=/dev/null"}),
              succeeds());
  EXPECT_THAT(folder.run({"test", "-c", "/dev/null"}), succeeds());
}

TEST(Compile, TheSymbolMapHasEveryName) {
  const Folder folder;
  folder.write("k.cu", physics);
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "--name", "物理::Σ<float>", "--symbol-map", "map.json"}),
              succeeds());
  const char* const list =
      "import json; m = json.load(open('map.json', encoding='utf-8')); print(m['version'])\n"
      "for s in m['symbols']: print(s['kind'], s['name'], s['symbol'])";
  EXPECT_THAT(split(folder.run({"python3", "-Xutf8", "-c", list}).out, '\n'),
              testing::IsSupersetOf({"1", "kernel θstep _u03B8step", "variable π _u03C0",
                                     "kernel 物理::φ _ZN12_u7269_u74066_u03C6Ei",
                                     "expression 物理::Σ<float> _ZN12_u7269_u74066_u03A3IfEEvPT_"}));
}

TEST(Compile, AnEmbeddingHeaderServesCAndCxx) {
  const Folder folder;
  folder.write("k.cu", physics);
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "-o", "2 waves.h"}), succeeds());
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu"}), succeeds());
  folder.write("use.c",
               "#include <stdio.h>\n#include \"2 waves.h\"\nint main(void) {\n"
               "  fwrite(k2_waves_image, 1, k2_waves_image_size, stdout); return "
               "puts(k2_waves_symbol(\"θstep\")) < 0; }");
  for (const char* language : {"-xc", "-xc++"}) {
    ASSERT_THAT(folder.run({"gcc", "-Wall", "-Wextra", language, "use.c", "-o", "use"}), succeeds());
    EXPECT_EQ(folder.run({"./use"}).out, folder.read("k.ptx") + "_u03B8step\n");
  }
}

TEST(Compile, AnEmbeddingHeaderChoosesNoOverload) {
  const Folder folder;
  folder.write(
      "k.cu",
      "__global__ void scale(float*) {}\n__global__ void scale(double*) {}\n__global__ void sum() {}\n");
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "-o", "k.h"}), succeeds());
  EXPECT_THAT(folder.read("k.h"), AllOf(HasSubstr("_Z3sumv"), Not(HasSubstr("_Z5scale"))));
}

TEST(Compile, MakeReadsTheDependencyFile) {
  const Folder folder;
  folder.write("a $b#θ.h", "");
  folder.write("k.cu", "#include \"a $b#θ.h\"\n");
  folder.write("Makefile", "k.ptx:\n\ttrue\n-include k.d\n");
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "-MD"}), succeeds());
  EXPECT_THAT(folder.run({"make", "-q"}), exits(0));
  ASSERT_THAT(folder.run({"touch", "-dtomorrow", "a $b#θ.h"}), succeeds());
  EXPECT_THAT(folder.run({"make", "-q"}), exits(1));
}

TEST(Compile, KeptFilesCompileWithBareNvrtc) {
  const Folder folder;
  folder.write("h.h", "constexpr float γ = 1;\n");
  folder.write("k.cu", kernel("*x = γ;", "#include \"h.h\"\n"));
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "--keep", "kept"}), succeeds());
  EXPECT_EQ(folder.read("kept/glyphcc/1/h.h"), "constexpr float _u03B3 = 1;\n");
  EXPECT_THAT(folder.run({GLYPHCC_TEST_NVCC, "-ptx", "kept/k.cu", "-o", "again.ptx"}), succeeds());
}

TEST(Compile, SeveralTargetsShowASharedErrorOnce) {
  const Folder folder;
  folder.write("k.cu", kernel("*x = τ;"));
  const Finished finished =
      folder.glyphcc({"compile", "k.cu", "-arch=sm_75", "-arch=sm_80", "-o", "k.fatbin"});
  EXPECT_EQ(replace_all(finished.err, "error:", "").size(), finished.err.size() - 6) << finished.err;
  EXPECT_FALSE(folder.has("k.fatbin"));
}

TEST(Compile, AFolderWithinTheToolkitIsSearched) {
  const std::string folder = find_toolkit({})->include_dirs.back() + "/cuda/std";
  EXPECT_THAT(check(kernel("", "#include <__cccl/version.h>\n"), {"-I", folder}), IsEmpty());
}

TEST(Toolkit, EachOfTwoInOneFolderHasItsOwnVersion) {
  const Folder folder;
  for (const char* stem : {"lib/libnvrtc.so.", "lib/libnvrtc-builtins.so."}) {
    for (const char* version : {"12.4.127", "13.0.48"}) folder.write(concat(stem, version), "");
  }
  EXPECT_EQ(find_toolkit(folder.path("lib/libnvrtc.so.12.4.127"))->major, 12);
  EXPECT_EQ(find_toolkit(folder.path())->major, 13);
}

TEST(Compile, ARenamedProgramIsItsOwnWorker) {
  const Folder folder;
  folder.write("k.cu", kernel(""));
  std::filesystem::copy_file(GLYPHCC_TEST_PROGRAM, folder.path("my_compiler"));
  EXPECT_THAT(folder.run({"env", "PATH=/absent", "./my_compiler", "compile", "k.cu", "--nvrtc",
                          GLYPHCC_TEST_CUDA_ROOT}),
              succeeds());
}

TEST(Compile, AnOutputThatLinksToNothingYetIsFollowed) {
  const Folder folder;
  folder.write("k.cu", kernel(""));
  folder.write("out/README", "");
  std::filesystem::create_symlink("real.ptx", folder.path("out/k.ptx"));
  ASSERT_THAT(folder.glyphcc({"compile", "k.cu", "-o", "out/k.ptx"}), succeeds());
  EXPECT_THAT(folder.read("out/real.ptx"), HasSubstr(".entry"));
}

TEST(Formats, AFixIsExactAndShowsNothingInvisible) {
  const Folder folder;
  folder.write("k.cu", kernel("float abc\uFE00def = 1; *x = abc\uFE00deg;"));
  for (const char* format : {"json", "sarif"}) {
    EXPECT_THAT(folder.glyphcc({"check", "k.cu", "--diagnostics-format", format}).out,
                AllOf(HasSubstr("\"abc\\uFE00def\""), Not(HasSubstr("\uFE00"))));
  }
}

TEST(Formats, SarifTellsAFailedRunFromACleanOne) {
  const Folder folder;
  folder.write("k.cu", kernel(""));
  const auto sarif = [&](Strings words) {
    words.insert(words.begin(), {"check", "--diagnostics-format=sarif"});
    return folder.glyphcc(words).out;
  };
  EXPECT_THAT(sarif({"k.cu"}),
              AllOf(HasSubstr("\"executionSuccessful\": true"), HasSubstr("\"results\": []")));
  EXPECT_THAT(sarif({"absent.cu"}), AllOf(HasSubstr("\"executionSuccessful\": false"), HasSubstr("absent.cu"),
                                          Not(HasSubstr("\"results\""))));
  EXPECT_THAT(sarif({"k.cu", "-DX=−"}), AllOf(HasSubstr("in <command line>: U+2212"), HasSubstr("\"k.cu\"")));
}

TEST(Formats, AUriLeadsToTheFileBehindALink) {
  const Folder folder;
  folder.write("real/h.cuh", "int − 1;");
  folder.write("real/sub/k.cu", "#include \"../h.cuh\"\n");
  std::filesystem::create_symlink("real/sub", folder.path("link"));
  EXPECT_THAT(folder.glyphcc({"check", "link/k.cu", "--diagnostics-format=sarif"}).out,
              HasSubstr("\"real/h.cuh\""));
}

TEST(Check, AnOpenClHeaderIsOpenCl) {
  const Folder folder;
  folder.write("h.clh", "inline float θ(__global float* p) { return *p; }\n");
  EXPECT_THAT(folder.check({"h.clh"}), IsEmpty());
}

TEST(Sanitize, WarnsOfWhatItCannotKeep) {
  const Folder folder;
  folder.write("k.cu", "#include \"é.h\"\n");
  EXPECT_THAT(folder.glyphcc({"sanitize", "k.cu"}), exits(0, HasSubstr("[-Wnon-ascii-include]")));
  folder.write("k.cu", "#ifdef ANY\nint a = 1 − 2;\n#endif\n");
  EXPECT_THAT(folder.glyphcc({"sanitize", "k.cu", "-o", "out.cu"}), exits(1, HasSubstr("U+2212")));
  EXPECT_FALSE(folder.has("out.cu"));
}

TEST(Sanitize, LiteralsKeepTheirUnitsUnderAnyFlags) {
  const Folder folder;
  folder.write("k.cpp",
               "#ifdef WIDE\n#define T(s) U##s\n#else\n#define T(s) s\n#endif\n#define UNIT \"µ\"\n"
               "static_assert(sizeof T(\"θ\") == SIZE && sizeof(u\"a\" UNIT) == 6 && sizeof UNIT == 3);");
  ASSERT_THAT(folder.glyphcc({"sanitize", "k.cpp", "-o", "out.cpp"}), succeeds());
  EXPECT_TRUE(is_ascii(folder.read("out.cpp")));
  EXPECT_THAT(folder.run({"g++", "-fsyntax-only", "out.cpp", "-DSIZE=3"}), succeeds());
  EXPECT_THAT(folder.run({"g++", "-fsyntax-only", "out.cpp", "-DSIZE=8", "-DWIDE"}), succeeds());
}

TEST(Check, AHeaderThatOnlyADeadBranchIncludesIsCheckedAlone) {
  const Folder folder;
  folder.write("k.cu", "#define REAL float\n#ifdef FAST\n#include \"fast.cuh\"\n#endif\n");
  folder.write("fast.cuh", "__device__ REAL f() { return 1; }\n");
  EXPECT_THAT(folder.glyphcc({"check", "k.cu", "fast.cuh"}), exits(1, HasSubstr("\"REAL\" is undefined")));
  EXPECT_THAT(folder.glyphcc({"check", "k.cu", "fast.cuh", "-DFAST"}), exits(0, HasSubstr("(1 by NVRTC)")));
  folder.write("fast.cuh", "int a；\n");
  EXPECT_THAT(folder.glyphcc({"check", "."}), exits(1, HasSubstr("FULLWIDTH SEMICOLON")));
}

TEST(Check, WithNoCompilerLooksAtEachArchitecture) {
  const Folder folder;
  folder.write("k.cu", "#if __CUDA_ARCH__ >= 900\nint a；\n#endif\n");
  EXPECT_THAT(folder.glyphcc({"check", "k.cu", "--backend=none", "-arch=sm_80"}), exits(0));
  EXPECT_THAT(folder.glyphcc({"check", "k.cu", "--backend=none", "-arch=sm_80", "-arch=sm_90"}), exits(1));
}

TEST(Check, AFolderReportsAHeadersFaultOnceAndEndsWithACount) {
  const Folder folder;
  folder.write("src/h.cuh", "__device__ float φ() { return β; }\n");
  folder.write("src/a.cu", "#include \"h.cuh\"\n");
  folder.write("src/sub/b.cu", "#include \"../h.cuh\"\n");
  folder.write("src/fragment.cuh", "real\u00A0γ = WIDTH;\n");
  folder.write("src/old/c.cu", "no code");
  folder.write("src/notes.txt", "−");
  folder.write(".glyphcc.yaml", "exclude: [old]\n");
  EXPECT_THAT(folder.glyphcc({"check", "src"}),
              exits(1, EndsWith("\n4 files checked: 1 error, 1 warning (2 by NVRTC)\n")));
}

TEST(Check, TheUnicodeChecksNeedNoToolkit) {
  Folder folder;
  folder.write("k.cu", kernel("*x = 1;"));
  folder.environment.emplace_back("GLYPHCC_NVRTC=/nowhere/libnvrtc.so");
  EXPECT_THAT(folder.glyphcc({"check", "k.cu"}), exits(2, HasSubstr("GLYPHCC_NVRTC")));
  EXPECT_THAT(folder.glyphcc({"check", "k.cu", "--backend=none"}), succeeds());
}

}  // namespace
}  // namespace glyphcc::test
