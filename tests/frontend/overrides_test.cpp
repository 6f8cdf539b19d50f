// The user's folders outrank the toolkit, whoever includes.
#include <glyphcc/program.h>

#include "compilers/toolkit.h"
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

constexpr const char* stores_v = "extern \"C\" __global__ void k(int* x) { *x = V; }\n";

std::string ptx_of(const Folder& folder, const Strings& options) {
  Strings arguments = {"compile", "k.cu", "-o", "-"};
  extend(arguments, options);
  const Finished finished = folder.glyphcc(arguments);
  EXPECT_THAT(finished, succeeds());
  return finished.out;
}

TEST(Overrides, AToolkitHeaderGetsTheUsersCopyAndSeesItsEdits) {
  const Folder folder;
  folder.write("k.cu", concat("#include <cuda/std/ratio>\n", stores_v));
  for (const int value : {7001, 7002}) {
    folder.write("mine/cuda/std/cstdint",
                 concat("#include_next <cuda/std/cstdint>\n#define Ν ", value, "\n#define V Ν\n"));
    EXPECT_THAT(ptx_of(folder, {"-Imine", "-MF", "k.d"}), HasSubstr(concat(", ", value, ';')));
    EXPECT_THAT(folder.read("k.d"), HasSubstr("mine/cuda/std/cstdint"));
  }
}

TEST(Overrides, MayComeFromMemory) {
  const auto module =
      build({{{"k.cu", concat("#include <cuda/std/ratio>\n", stores_v)}},
             {{"mine/cuda/std/cstdint", "#include_next <cuda/std/cstdint>\n#define V 7003\n"}}},
            {.flags = {"-Imine"}});
  EXPECT_THAT(module->builds().front().image(), HasSubstr(", 7003;"));
}

TEST(Overrides, AQuotedIncludeStillFindsItsNeighbour) {
  const Folder folder;
  ASSERT_THAT(*read_file(find_toolkit({})->include_dirs.front() + "/cuda_fp16.h"),
              HasSubstr("#include \"cuda_fp16.hpp\""));
  folder.write("mine/cuda_fp16.hpp", "#error not a neighbour\n");
  folder.write("k.cu", concat("#include <cuda_fp16.h>\n#define V 7004\n", stores_v));
  EXPECT_THAT(ptx_of(folder, {"-Imine"}), HasSubstr(", 7004;"));
}

TEST(Overrides, AWholeCopyOfLibcudacxxIsNotMixedWithTheToolkits) {
  const Folder folder;
  ASSERT_THAT(folder.run({"cp", "-rL", find_toolkit({})->include_dirs.back(), "mine"}), succeeds());
  // Without its guard, a second copy of this header would define everything again.
  folder.write("mine/nv/target", replace_all(folder.read("mine/nv/target"), "__NV_TARGET_H", "MY_TARGET_H") +
                                     "#define V 7005\n");
  folder.write("k.cu", concat("#include <cooperative_groups.h>\nstatic_assert(V > 0, \"\");\n#include "
                              "<type_traits>\n#include <cuda/std/utility>\n",
                              stores_v));
  EXPECT_THAT(ptx_of(folder, {"-Imine"}), HasSubstr(", 7005;"));
}

TEST(Overrides, AProjectsOwnMathHeaderLeavesTheStandardOneAlone) {
  const Folder folder;
  folder.write("src/math.h", "#pragma once\n#include <cmath>\n#define V int(M_PI * 1000)\n");
  folder.write("k.cu", concat("#include <math.h>\n#include <cuda_fp16.h>\n", stores_v));
  EXPECT_THAT(ptx_of(folder, {"-Isrc"}), HasSubstr(", 3141;"));
}

TEST(Search, AMacroThatClangAnswersWronglyIsRefused) {
  const Folder folder;
  folder.write("k.cu", "#define HAS_NEXT(name) __has_include_next(name)\n#include <h.h>\n");
  folder.write("inc/h.h", "#if ⟦HAS_NEXT(<h.h>)\n#error there is no next\n#endif\n");
  EXPECT_THAT(folder.check({"k.cu", "-Iinc"}),
              ElementsAre(ErrorAtMark(HasSubstr("write __has_include_next"))));
}

}  // namespace
}  // namespace glyphcc::test
