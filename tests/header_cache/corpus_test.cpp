#include <filesystem>

#include "kit/kit.h"
#include "os/paths.h"
#include "pipeline/pipeline.h"

namespace glyphcc::test {
namespace {

Strings corpus() {
  Strings paths;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(GLYPHCC_TEST_SOURCE_DIR "/testdata")) {
    if (entry.path().extension() == ".cu") paths.push_back(entry.path());
  }
  sort_unique(paths);
  return paths;
}

class HeaderCacheOnCorpus : public testing::TestWithParam<const char*> {};

// Few of these files have heavy headers of their own, so each is given some.
TEST_P(HeaderCacheOnCorpus, ChangesNoByteAndNoDiagnostic) {
  const Folder folder;
  folder.write("heavy.h", "namespace heavy { __device__ int count; }\n" + std::string(40'000, '\n'));
  Executor executor(Executor::Mode::isolated, Executor::Life::long_lived);
  size_t served = 0;
  for (const std::string& path : corpus()) {
    const auto outcome = [&](const char* mode) {
      const Strings words = {
          "--backend=nvrtc", "-arch=sm_75", "--no-cache",           "--nvrtc",
          GetParam(),        "-include",    folder.path("heavy.h"), concat("--header-cache=", mode)};
      return run_job({.main = {path, *read_file(path)},
                      .flags = *overlaid({}, words),
                      .format = Format::cubin,
                      .target = Target::named("sm_75"),
                      .cache_dir = folder.path("cache")},
                     executor);
    };
    const Outcome usual = outcome("off");
    for (const char* mode : {"process", "disk"}) {
      const Outcome quick = outcome(mode);
      EXPECT_EQ(quick.status(), usual.status()) << path;
      EXPECT_TRUE(quick.reply.image == usual.reply.image) << path;
      EXPECT_EQ(testing::PrintToString(quick.diagnostics), testing::PrintToString(usual.diagnostics)) << path;
      served += quick.reply.header_note.starts_with("used") ? 1 : 0;
    }
  }
  EXPECT_GT(served, corpus().size());
}

constexpr const char* libraries[] = {GLYPHCC_TEST_NVRTC_12_9, GLYPHCC_TEST_NVRTC, GLYPHCC_TEST_NVRTC_NEWEST};
constexpr const char* labels[] = {"12_9", "installed", "newest"};

INSTANTIATE_TEST_SUITE_P(, HeaderCacheOnCorpus, testing::ValuesIn(libraries),
                         [](const auto& one) { return labels[one.index]; });

}  // namespace
}  // namespace glyphcc::test
