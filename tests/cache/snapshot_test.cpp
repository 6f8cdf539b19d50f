// The rule for "has not changed".
#include "cache/snapshot.h"

#include <filesystem>
#include <thread>

#include "kit/kit.h"

namespace glyphcc::test {
namespace {

namespace stdfs = std::filesystem;

class Snapshots : public testing::Test {
 protected:
  /// Of files that have been left alone for long enough.
  [[nodiscard]] Snapshot settled(const Strings& names) const {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      Snapshot snapshot;
      for (const std::string& name : names) snapshot.add(folder.path() + '/' + name);
      if (snapshot.is_settled()) return snapshot;
    }
  }

  Folder folder;
};

TEST_F(Snapshots, NoticeAnEditThatKeepsTheSizeAndTheTime) {
  folder.write("a.h", "1");
  const auto time = stdfs::last_write_time(folder.path("a.h"));
  const Snapshot before = settled({"a.h"});
  EXPECT_TRUE(before.holds());
  ASSERT_EQ(folder.run({"dd", "if=/dev/zero", "of=a.h", "bs=1", "count=1", "conv=notrunc"}).ending.status, 0);
  stdfs::last_write_time(folder.path("a.h"), time);
  EXPECT_FALSE(before.holds());
}

TEST_F(Snapshots, NoticeAFileThatComesOrGoes) {
  const Snapshot without = settled({"new/a.h"});
  folder.write("new/other.h", "");
  EXPECT_TRUE(without.holds());
  folder.write("new/a.h", "");
  EXPECT_FALSE(without.holds());
  const Snapshot with = settled({"new/a.h"});
  stdfs::remove(folder.path("new/a.h"));
  EXPECT_FALSE(with.holds());
  EXPECT_TRUE(without.holds());
}

TEST_F(Snapshots, NoticeALinkThatIsTurnedToAnOlderFile) {
  folder.write("one/a.h", "");
  folder.write("two/a.h", "");
  stdfs::create_symlink("two", folder.path("link"));
  const Snapshot before = settled({"link/a.h"});
  stdfs::remove(folder.path("link"));
  stdfs::create_symlink("one", folder.path("link"));
  EXPECT_FALSE(before.holds());
}

TEST_F(Snapshots, LookIntoAFolderOnlyIfItsPathEndsInASlash) {
  folder.write("inc/a.h", "");
  const Snapshot plain = settled({"inc"});
  const Snapshot listed = settled({"inc/"});
  folder.write("inc/b.h", "");
  EXPECT_TRUE(plain.holds());
  EXPECT_FALSE(listed.holds());
}

TEST_F(Snapshots, NeverHoldForAFileThatChangedAfterTheStepBegan) {
  const FileTime began = file_clock();
  folder.write("a.h", "");
  Snapshot snapshot;
  snapshot.add(folder.path("a.h"), began);
  EXPECT_FALSE(snapshot.is_settled());
  EXPECT_FALSE(snapshot.holds());
}

TEST_F(Snapshots, NeverHoldForAFileThatTwoStepsSawInTwoStates) {
  Snapshot both = settled({"a.h"});
  folder.write("a.h", "");
  both.merge(settled({"a.h"}));
  EXPECT_FALSE(both.holds());
  both.drop_folder(folder.path());
  EXPECT_TRUE(both.holds());
  both.merge({.is_whole = false});
  EXPECT_FALSE(both.holds());
}

}  // namespace
}  // namespace glyphcc::test
