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
      "#include <cuda_runtime_api.h>\n#include <cuda/std/version>\n__device__ int v = CCCL_VERSION;\n");
  const Finished finished = folder.glyphcc({"compile", "-v", "k.cu", "--nvrtc", GLYPHCC_TEST_NVRTC_NEWEST,
                                            "--use-bundled-headers=" + folder.path("bundled")});
  EXPECT_THAT(finished, exits(0, Not(HasSubstr(" -I"))));
  EXPECT_TRUE(folder.has("bundled"));
}

}  // namespace
}  // namespace glyphcc::test
