// The fuzzers' targets over their seeds, and over what the fuzzers have found.
#include <filesystem>

#include "fuzz/targets.h"
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

/// Each file below `folder`, whole and cut short at some lengths.
void replay(std::string (*target)(std::string_view), const std::string& folder) {
  size_t count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(GLYPHCC_TEST_SOURCE_DIR "/" + folder)) {
    if (!entry.is_regular_file()) continue;
    const auto bytes = read_file(entry.path().string());
    ASSERT_TRUE(bytes) << entry.path();
    for (size_t cut = 0; cut < bytes->size(); cut += 1 + cut / 4)
      EXPECT_EQ(target(bytes->substr(0, bytes->size() - cut)), "")
          << entry.path() << " less " << cut << " bytes";
    ++count;
  }
  EXPECT_GT(count, 0U);
}

TEST(Replay, Normalizer) { replay(fuzz_normalizer, "testdata"); }
TEST(Replay, Expectations) { replay(fuzz_expectations, "testdata"); }
TEST(Replay, Logs) { replay(fuzz_log, "tests/fuzz/seeds/log"); }
TEST(Replay, Settings) { replay(fuzz_settings, "tests/fuzz/seeds/settings"); }

}  // namespace
}  // namespace glyphcc::test
