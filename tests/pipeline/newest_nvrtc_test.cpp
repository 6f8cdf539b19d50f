// What only the newest NVRTC has: tile kernels, and headers of its own.
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

TEST(NewestNvrtc, NeverDropsATileKernel) {
  const Folder folder;
  const auto run = [&](const char* command) {
    return folder.glyphcc({command, "k.cu", "--nvrtc", GLYPHCC_TEST_NVRTC_NEWEST, "-enable-tile",
                           "-std=c++20", "-arch=sm_100"});
  };
  folder.write("k.cu", kernel("*x = 1;"));
  EXPECT_THAT(run("compile"), succeeds());
  folder.write("k.cu", kernel("*x = 1;", "__tile_global__ void tiled(int* p) { *p = 5; }\n"));
  EXPECT_THAT(run("check"), succeeds());
  for (int twice = 0; twice < 2; ++twice) EXPECT_THAT(run("compile"), exits(2, HasSubstr("tile kernels")));
}

TEST(NewestNvrtc, ReadsTheHeadersThatItCarriesWhenAsked) {
  const Folder folder;
  folder.write(
      "k.cu",
      "#include <cuda/std/version>\n#include <cuda_runtime_api.h>\n__device__ int v = CCCL_VERSION;\n");
  const Finished finished = folder.glyphcc(
      {"compile", "k.cu", "-o", "-", "--nvrtc", GLYPHCC_TEST_NVRTC_NEWEST, "--use-bundled-headers=bundled"});
  ASSERT_THAT(finished, succeeds());
  const std::string header = folder.read("bundled/cccl/cuda/std/__cccl/version.h");
  constexpr std::string_view lead = "#define CCCL_VERSION ";
  std::string_view rest = std::string_view(header).substr(header.find(lead) + lead.size());
  EXPECT_THAT(finished.out, HasSubstr(concat("v = ", consume_number(rest).value_or(0), ';')));
}

}  // namespace
}  // namespace glyphcc::test
