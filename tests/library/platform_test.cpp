// Platforms, -arch=native and cubin-cc.
#include <algorithm>

#include "library/library_kit.h"
#include "os/paths.h"

namespace glyphcc::test {
namespace {

using Kind = Platform::Kind;

TEST(Platforms, EachKindIsFoundWithItsDefaultFirst) {
  const std::vector<Platform> all = platforms();
  for (const Kind kind : {Kind::nvrtc, Kind::nvcc, Kind::opencl}) {
    const auto first = std::ranges::find(all, kind, &Platform::kind);
    ASSERT_NE(first, all.end());
    EXPECT_EQ(first->path(), default_platform(kind)->path());
    EXPECT_TRUE(is_file(first->path()));
    if (kind == Kind::opencl) continue;
    EXPECT_THAT(first->version(), testing::MatchesRegex("[0-9]+\\.[0-9]+"));
    EXPECT_THAT(first->archs(), Contains(*Arch::parse("sm_80")));
  }
}

TEST(Platforms, PoclListsItsDevicesByType) {
  const std::vector<Platform> all = platforms();
  const auto pocl = std::ranges::find(all, "Portable Computing Language", &Platform::name);
  ASSERT_NE(pocl, all.end());
  EXPECT_EQ(pocl->profile(), "FULL_PROFILE");
  EXPECT_THAT(pocl->extensions(), Contains("cl_khr_icd"));
  EXPECT_THAT(*pocl->devices(Device::Type::accelerator), IsEmpty());
  const Device cpu = pocl->devices(Device::Type::cpu)->at(0);
  EXPECT_THAT(cpu.extensions(), Contains("cl_khr_fp64"));
  EXPECT_THAT(cpu.built_in_kernels(), Contains("pocl.add.i8"));
}

Folder with_gpus(const std::string& gpus) {
  Folder folder;
  extend(folder.environment,
         {"LD_LIBRARY_PATH=" + parent_path(GLYPHCC_TEST_FAKE_DRIVER), "FAKE_GPUS=" + gpus});
  // Later NVRTCs call the driver themselves, and would need more of it.
  folder.environment.emplace_back("GLYPHCC_NVRTC=" GLYPHCC_TEST_OLD_NVRTC);
  folder.write("k.cu", kernel("*x = 1;", "static_assert(__CUDA_ARCH__ >= 860, \"\");\n"));
  return folder;
}

TEST(Platforms, TheCommandSaysWhyOneIsAbsent) {
  Folder folder = with_gpus("");
  folder.environment.back() = "GLYPHCC_NVRTC=/no/such";
  folder.environment.push_back("OCL_ICD_VENDORS=" + folder.path());
  const Finished listing = folder.glyphcc({"platforms"});
  EXPECT_THAT(listing, succeeds());
  EXPECT_THAT(listing.out, AllOf(HasSubstr("NVRTC: absent: no NVRTC at '/no/such'"),
                                 HasSubstr("OpenCL: absent: no OpenCL platform"), HasSubstr("finds no GPU")));
  folder.write("k.cl", "");
  EXPECT_THAT(folder.glyphcc({"compile", "k.cl"}), exits(2, HasSubstr("no OpenCL platform")));
  EXPECT_THAT(with_gpus("86").glyphcc({"platforms"}).out,
              HasSubstr("sm_86: Fake 0 (gpu, NVIDIA, driver 12.8)"));
}

TEST(Native, IsEachKindOfGpuOnce) {
  const Folder same = with_gpus("86 86");
  EXPECT_THAT(same.glyphcc({"compile", "k.cu", "-arch=native", "-o", "k.cubin"}), succeeds());
  EXPECT_EQ(same.glyphcc({"archs", "k.cubin"}).out, "sm_86\n");
  EXPECT_THAT(same.glyphcc({"check", "k.cu", "-arch=native"}), succeeds());
  const Folder mixed = with_gpus("90 86");
  EXPECT_THAT(mixed.glyphcc({"compile", "k.cu", "-arch=native", "-arch=sm_90"}), succeeds());
  EXPECT_EQ(mixed.glyphcc({"archs", "k.fatbin"}).out, "sm_86\nsm_90\n");
  EXPECT_THAT(with_gpus("").glyphcc({"compile", "k.cu", "-arch=native"}), exits(2, HasSubstr("needs a GPU")));
}

TEST(CubinCc, CompilesAsCyclesExpectsAlsoThroughALink) {
  const Folder folder;
  folder.write("核 k.cu", kernel("*x = twice(*x);",
                                 "#include <gain.h>\nBEGIN\nfloat twice(float θ) { return GAIN * θ; }\n"
                                 "static_assert(CYCLES_CUBIN_CC && __KERNEL_CUDA_VERSION__ == 124, \"\");\n"
                                 "static_assert(__cplusplus == 201103L && __USE_FAST_MATH__, \"\");\n"));
  folder.write("my inc/gain.h", "#define GAIN 2\n");
  ASSERT_THAT(folder.run({"ln", "-s", GLYPHCC_TEST_PROGRAM, "cycles_cubin_cc"}), succeeds());
  Strings words{folder.path("cycles_cubin_cc"),
                "-target",
                "61",
                "-i",
                "核 k.cu",
                "-o",
                "out",
                "-I",
                "my inc",
                "-D",
                "BEGIN=",
                "-m",
                "64",
                "--use_fast_math",
                "-cuda-toolkit-dir",
                GLYPHCC_TEST_OLD_NVRTC};
  EXPECT_THAT(folder.run(words), succeeds());
  EXPECT_EQ(folder.glyphcc({"archs", "out"}).out, "sm_61\n");
  extend(words, {"-ptx", "-v"});
  EXPECT_THAT(folder.run(words), exits(0, HasSubstr("-DCYCLES_CUBIN_CC")));
  EXPECT_EQ(folder.glyphcc({"archs", "out"}).out, "compute_61\n");
}

TEST(CubinCc, EveryFailureIsStatus1) {
  const Folder folder;
  folder.write("k.cu", kernel("*x = θ;"));
  const auto with = [&](Strings words) {
    words.insert(words.begin(), {"cubin-cc", "-target", "80", "-i", "k.cu", "-o", "k.cubin"});
    return folder.glyphcc(words);
  };
  EXPECT_THAT(with({}), exits(1, HasSubstr("k.cu:2:")));
  EXPECT_THAT(with({"-m", "32"}), exits(1, HasSubstr("only 64-bit")));
  EXPECT_THAT(with({"-i", "missing.cu"}), exits(1, HasSubstr("missing.cu")));
  EXPECT_THAT(with({"-target", "11"}), exits(1, HasSubstr("'sm_11'")));
  EXPECT_THAT(with({"-cuda-toolkit-dir", "."}), exits(1, HasSubstr("give -cuda-toolkit-dir")));
  EXPECT_THAT(with({"-x"}), exits(1, HasSubstr("unknown option '-x'")));
  EXPECT_THAT(with({"-D"}), exits(1, HasSubstr("needs a value")));
  EXPECT_THAT(folder.glyphcc({"cubin-cc", "-i", "k.cu"}), exits(1, HasSubstr("required")));
  EXPECT_FALSE(folder.has("k.cubin"));
}

}  // namespace
}  // namespace glyphcc::test
