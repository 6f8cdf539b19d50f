#include <climits>
#include <initializer_list>

#include "toolkit.h"

namespace glyphcc::binary_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TargetArchs holding(std::initializer_list<std::string_view> names) {
  std::vector<Arch> entries;
  for (const std::string_view name : names) entries.push_back(arch(name));
  return TargetArchs(entries);
}

std::vector<int> devices_for(std::string_view name) {
  std::vector<int> devices;
  for (const int device : {70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 110, 120, 121}) {
    if (holding({name}).runs_on(device / 10, device % 10)) devices.push_back(device);
  }
  return devices;
}

TEST(Arch, ParsesAndPrintsEachKind) {
  EXPECT_EQ(arch("sm_75"), (Arch{Arch::Kind::sm, 75}));
  EXPECT_EQ(arch("compute_90a"), (Arch{Arch::Kind::compute, 90, 'a'}));
  EXPECT_EQ(arch("lto_100f"), (Arch{Arch::Kind::lto, 100, 'f'}));
  for (const char* name : {"sm_75", "compute_90a", "lto_100f"}) EXPECT_EQ(arch(name).name(), name);
}

TEST(Arch, RefusesOtherNames) {
  for (const char* name : {"", "80", "sm_", "sm_a", "sm_8", "sm_080", "sm_-80", "sm_90b", "sm_90af", "sm_8.0",
                           "sm_1000", "sm_xx", "SM_80", "gfx90a"}) {
    EXPECT_THAT(error_of(Arch::parse(name)), HasSubstr("is not an architecture")) << name;
  }
}

TEST(TargetArchs, EntriesAreSortedAndDistinct) {
  EXPECT_THAT(holding({"compute_80", "sm_100", "sm_90a", "sm_90", "sm_100"}).entries(),
              ElementsAre(arch("sm_90"), arch("sm_90a"), arch("sm_100"), arch("compute_80")));
}

TEST(TargetArchs, ExactQueriesIgnoreSuffixesAndLto) {
  const TargetArchs archs = holding({"sm_90a", "compute_86", "lto_80"});
  EXPECT_TRUE(archs.has(9, 0) && archs.has(8, 6));
  EXPECT_TRUE(archs.has_bin(9, 0) && archs.has_ptx(8, 6));
  EXPECT_FALSE(archs.has_ptx(9, 0) || archs.has_bin(8, 6));
  EXPECT_FALSE(archs.has(8, 0));
}

TEST(TargetArchs, RangeQueriesIncludeTheirBound) {
  const TargetArchs archs = holding({"sm_75", "sm_80", "compute_86"});
  EXPECT_TRUE(archs.has_equal_or_less_ptx(8, 6) && archs.has_equal_or_less_ptx(9, 0));
  EXPECT_FALSE(archs.has_equal_or_less_ptx(8, 0));
  EXPECT_TRUE(archs.has_equal_or_greater_ptx(8, 6) && archs.has_equal_or_greater_ptx(7, 0));
  EXPECT_FALSE(archs.has_equal_or_greater_ptx(8, 7));
  EXPECT_TRUE(archs.has_equal_or_greater_bin(8, 0) && archs.has_equal_or_greater_bin(7, 0));
  EXPECT_FALSE(archs.has_equal_or_greater_bin(8, 6));
  EXPECT_TRUE(archs.has_equal_or_greater(8, 6) && holding({"sm_90"}).has_equal_or_greater(8, 6));
  EXPECT_FALSE(archs.has_equal_or_greater(8, 7));
}

TEST(TargetArchs, BuiltWithGoesByTheHighestEntry) {
  const TargetArchs archs = holding({"sm_11", "compute_30"});
  EXPECT_TRUE(archs.built_with(3, 0) && archs.built_with(Feature::warp_shuffle));
  EXPECT_FALSE(archs.built_with(3, 2) || archs.built_with(Feature::dynamic_parallelism));
  EXPECT_TRUE(holding({"sm_12"}).built_with(Feature::shared_atomics));
  EXPECT_FALSE(holding({"sm_12"}).built_with(Feature::native_double));
  EXPECT_TRUE(holding({"lto_80"}).built_with(8, 0));
  EXPECT_FALSE(TargetArchs().built_with(Feature::global_atomics));
}

TEST(TargetArchs, HugeVersionsDoNotOverflow) {
  EXPECT_TRUE(holding({"compute_80"}).runs_on(INT_MAX, INT_MAX));
  EXPECT_FALSE(holding({"compute_80"}).runs_on(INT_MIN, INT_MIN));
}

TEST(RunsOn, CubinReachesLaterMinorVersions) {
  EXPECT_THAT(devices_for("sm_70"), ElementsAre(70, 75));
  EXPECT_THAT(devices_for("sm_86"), ElementsAre(86, 89));
  EXPECT_THAT(devices_for("sm_100"), ElementsAre(100, 103));
}

TEST(RunsOn, TegraSharesNoCubins) {
  EXPECT_THAT(devices_for("sm_80"), ElementsAre(80, 86, 89));
  EXPECT_THAT(devices_for("sm_87"), ElementsAre(87));
}

TEST(RunsOn, PtxReachesEveryLaterDevice) {
  EXPECT_THAT(devices_for("compute_86"), ElementsAre(86, 87, 89, 90, 100, 101, 103, 110, 120, 121));
}

TEST(RunsOn, SuffixAIsForOneDevice) {
  EXPECT_THAT(devices_for("sm_100a"), ElementsAre(100));
  EXPECT_THAT(devices_for("compute_90a"), ElementsAre(90));
}

TEST(RunsOn, SuffixFIsForOneFamily) {
  EXPECT_THAT(devices_for("sm_100f"), ElementsAre(100, 103));
  EXPECT_THAT(devices_for("compute_100f"), ElementsAre(100, 103));
  EXPECT_THAT(devices_for("compute_103f"), ElementsAre(103));
  EXPECT_THAT(devices_for("compute_120f"), ElementsAre(120, 121));
}

TEST(RunsOn, LtoMustBeLinkedFirst) { EXPECT_THAT(devices_for("lto_80"), IsEmpty()); }

}  // namespace
}  // namespace glyphcc::binary_test
