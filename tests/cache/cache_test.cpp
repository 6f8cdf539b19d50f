#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>

#include "cache/store.h"
#include "compilers/toolkit.h"
#include "kit/kit.h"
#include "os/paths.h"

namespace glyphcc::test {
namespace {

class Cache : public testing::Test {
 protected:
  Cache() { folder.write("k.cu", "#include <n.h>\n__global__ void k(int* x) { int ω; *x = Ν; }\n"); }

  /// The number in the PTX, and whether it came from the cache.
  std::string value(const Strings& more = {}) const {
    Strings arguments = {"compile", "k.cu", "-Ifirst", "-Isecond", "-o", "-", "-v"};
    extend(arguments, more);
    const Finished finished = folder.glyphcc(arguments);
    EXPECT_THAT(finished, exits(0, HasSubstr("k.cu:2:33: warning: variable \"ω\"")));
    const size_t at = finished.out.find(", 70");
    return (at == std::string::npos ? "" : finished.out.substr(at + 2, 4)) +
           (contains(finished.err, "(from the cache)") ? " hit" : "");
  }

  Folder folder;
};

TEST_F(Cache, EveryInputIsInTheKey) {
  folder.write("second/n.h",
               "#if __has_include(\"extra.h\")\n#define Ν 7004\n#elif !defined(Ν)\n#define Ν 7001\n#endif\n");
  EXPECT_EQ(value(), "7001");
  EXPECT_EQ(value(), "7001 hit");
  EXPECT_EQ(value({"--no-cache"}), "7001");
  EXPECT_EQ(value({"-DΝ=7002"}), "7002");
  EXPECT_EQ(value({"--nvrtc", GLYPHCC_TEST_OLD_NVRTC}), "7001");
  folder.write("second/extra.h", "");
  EXPECT_EQ(value(), "7004");
  folder.write("first/n.h", "#define Ν 7003\n");
  EXPECT_EQ(value(), "7003");
  EXPECT_THAT(folder.glyphcc({"cache", "stats"}).out,
              AllOf(HasSubstr("entries   5\n"), HasSubstr("hits      1\n")));
  EXPECT_THAT(folder.glyphcc({"cache", "clear"}), succeeds());
  EXPECT_EQ(value(), "7003");
}

TEST_F(Cache, TheToolkitsOwnFilesAreInTheKey) {
  const Toolkit real = *find_toolkit({});
  folder.write("kit/include/cuda_runtime.h", "");
  folder.write("kit/include/n.h", "#include \"deep/m.h\"\n");
  folder.write("kit/include/deep/m.h", "#define _u039D 7001\n");
  folder.write("kit/lib/README", "");
  const std::string library = folder.path("kit/lib/" + file_name(real.library));
  const std::string builtins = find_beside(real, "libnvrtc-builtins");
  std::filesystem::copy_file(real.library, library);
  std::filesystem::create_symlink(builtins, folder.path("kit/lib/" + file_name(builtins)));
  const Strings kit = {"--nvrtc", "kit"};
  EXPECT_EQ(value(kit), "7001");
  EXPECT_EQ(value(kit), "7001 hit");
  const auto time = std::filesystem::last_write_time(folder.path("kit/include/deep/m.h"));
  ASSERT_THAT(folder.run({"sh", "-c", "echo '#define _u039D 7002' >kit/include/deep/m.h"}), succeeds());
  std::filesystem::last_write_time(folder.path("kit/include/deep/m.h"), time);
  EXPECT_EQ(value(kit), "7002");
  // One that comes to shadow another, and one that only a macro names.
  folder.write("kit/include/deep/m.h", "#include \"far.h\"\n");
  folder.write("kit/include/far.h", "#define _u039D 7003\n");
  EXPECT_EQ(value(kit), "7003");
  folder.write("kit/include/deep/far.h", "#define NEXT <last.h>\n#include NEXT\n");
  folder.write("kit/include/last.h", "#define _u039D 7004\n");
  EXPECT_EQ(value(kit), "7004");
  EXPECT_EQ(value(kit), "7004 hit");
  ASSERT_THAT(folder.run({"sh", "-c", "echo '#define _u039D 7002' >kit/include/last.h"}), succeeds());
  EXPECT_EQ(value(kit), "7002");
  std::filesystem::resize_file(library, std::filesystem::file_size(library) + 1);
  EXPECT_EQ(value(kit), "7002");
}

TEST_F(Cache, AHitNeverLoadsTheCompiler) {
  folder.write("first/n.h", "#define Ν 7001\n");
  folder.environment.emplace_back("LD_DEBUG=files");
  const auto loads_nvrtc = [&](const char* log) {
    folder.environment.push_back(concat("LD_DEBUG_OUTPUT=", folder.path(log)));
    EXPECT_THAT(value(), StartsWith("7001"));
    folder.environment.pop_back();
    return Folder()
               .run({"grep", "-rq", concat("--include=", log, ".*"), "libnvrtc", folder.path()})
               .ending.status == 0;
  };
  EXPECT_TRUE(loads_nvrtc("miss"));
  EXPECT_FALSE(loads_nvrtc("hit"));
}

TEST_F(Cache, TheClockBypassesIt) {
  folder.write("first/n.h", "#define Ν 7001\n#define WHEN __TIME__\n");
  EXPECT_EQ(value(), "7001");
  EXPECT_EQ(value(), "7001");
}

TEST(Store, DamageAndStrangersAreMisses) {
  const Folder folder;
  const Store store(folder.path());
  store.put("a", "first");
  store.put("b", "other");
  EXPECT_EQ(store.get("a"), "first");
  const std::string inner = folder.path(list_folder(folder.path()).front());
  EXPECT_EQ(folder.run({"stat", "-c%a", inner}).out, "700\n");
  ASSERT_THAT(folder.run({"chmod", "777", inner}), succeeds());
  EXPECT_EQ(store.get("a"), std::nullopt);
  ASSERT_THAT(folder.run({"chmod", "700", inner}), succeeds());
  Strings entries = list_folder(inner);
  std::erase_if(entries, [](const std::string& name) { return !name.starts_with("llvmcache-"); });
  ASSERT_THAT(entries, SizeIs(2));
  std::filesystem::rename(join_path(inner, entries[0]), join_path(inner, entries[1]));
  EXPECT_FALSE(store.get("a") || store.get("b"));
}

TEST(Store, AFullDiskIsAMiss) {
  const Folder folder;
  folder.write("k.cu", kernel("*x = 1;"));
  const Strings limited = {"sh", "-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" compile k.cu -o -",
                           GLYPHCC_TEST_PROGRAM};
  for (int run = 0; run < 2; ++run) EXPECT_THAT(folder.run(limited).out, HasSubstr(".entry k"));
  EXPECT_THAT(folder.glyphcc({"cache", "stats"}).out, HasSubstr("entries   0\n"));
}

TEST(Store, StaysWithinItsSize) {
  const Folder folder;
  setenv("GLYPHCC_CACHE_SIZE", "200k", 1);
  const Store store(folder.path());
  for (int i = 0; i < 100; ++i) store.put(concat(i), std::string(20'000, 'x'));
  EXPECT_THAT(store.stats().bytes, AllOf(testing::Gt(0U), testing::Le(200U << 10)));
  unsetenv("GLYPHCC_CACHE_SIZE");
}

TEST(Store, KilledWritersNeverMisleadAReader) {
  const Folder folder;
  const Store store(folder.path());
  const auto value_of = [](int key) { return std::string(300'000 + key, static_cast<char>('a' + key)); };
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same moments on each run.
  int hits = 0;
  for (int round = 0; round < 60; ++round) {
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
      for (int key = 0;; key = (key + 1) % 4) store.put(concat(key), value_of(key));
    }
    const Deadline moment = Deadline::after(0.002 + static_cast<double>(random() % 20'000) * 1e-6);
    for (int key = 0; !moment.passed(); key = (key + 1) % 4) {
      const auto value = store.get(concat(key));
      EXPECT_TRUE(!value || *value == value_of(key));
      hits += value ? 1 : 0;
    }
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
  }
  EXPECT_GT(hits, 0);
}

}  // namespace
}  // namespace glyphcc::test
