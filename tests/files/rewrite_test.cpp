// What `check --fix` and `verify --update` do to a user's own file.
#include <sys/xattr.h>
#include <unistd.h>

#include <tuple>

#include "kit/kit.h"
#include "os/paths.h"
#include "os/write_guard.h"

namespace glyphcc::test {
namespace {

Finished fix(const Folder& folder, const Strings& more = {}) {
  Strings arguments = {"check", "--backend=none", "--fix", "k.cu"};
  extend(arguments, more);
  return folder.glyphcc(arguments);
}

TEST(Rewrite, KeepsOwnerAttributesAndLinks) {
  for (const Strings& command : {Strings{"check", "--backend=none", "--fix", "k.cu"},
                                 Strings{"verify", "--backend=none", "--update", "k.cu"}}) {
    for (const bool linked : {false, true}) {
      const Folder folder;
      const std::string path = folder.path("real.cu");
      folder.write("real.cu", "int n = 3 − 1;\n");
      ASSERT_THAT(folder.run({"ln", "-s", "real.cu", "k.cu"}), succeeds());
      ASSERT_THAT(folder.run({"ln", "real.cu", linked ? "twin.cu" : "spare"}), succeeds());
      unlink(folder.path("spare").c_str());
      ASSERT_EQ(setxattr(path.c_str(), "user.origin", "web", 3, 0), 0)
          << "TMPDIR must allow extended attributes";
      if (geteuid() == 0) ASSERT_EQ(chown(path.c_str(), 4321, 8765), 0);
      ASSERT_THAT(folder.run({"chmod", "2750", "real.cu"}), succeeds());
      const auto status = [&] { return folder.run({"stat", "-c", "%u %g %a %h %F", "real.cu", "k.cu"}).out; };
      const std::string before = status();

      EXPECT_THAT(folder.glyphcc(command), exits(0));
      EXPECT_NE(folder.read("real.cu"), "int n = 3 − 1;\n");
      EXPECT_EQ(folder.read(linked ? "twin.cu" : "k.cu"), folder.read("real.cu"));
      EXPECT_EQ(status(), before);
      EXPECT_EQ(getxattr(path.c_str(), "user.origin", nullptr, 0), 3);
      EXPECT_FALSE(folder.has("real.cu.glyphcc-backup"));
    }
  }
}

TEST(Rewrite, RefusesAFileThatHasChanged) {
  const Folder folder;
  folder.write("k.cu", "new");
  for (int links = 1; links <= 2; ++links) {
    const auto result = rewrite_file(folder.path("k.cu"), "old", "ours");
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, HasSubstr("has changed since it was read"));
    EXPECT_EQ(folder.read("k.cu"), "new");
    EXPECT_THAT(list_folder(folder.path()), SizeIs(links));
    ASSERT_THAT(folder.run({"ln", "k.cu", concat("twin", links)}), succeeds());
  }
}

TEST(Rewrite, RefusesAFileThatIsReadOnly) {
  const Folder folder;
  folder.write("k.cu", "int a = 2 − 1;\n");
  ASSERT_THAT(folder.run({"chmod", "a-w", "k.cu"}), succeeds());
  EXPECT_THAT(folder.glyphcc({"check", "--fix", "k.cu"}).err, HasSubstr("cannot write 'k.cu'"));
  EXPECT_EQ(folder.read("k.cu"), "int a = 2 − 1;\n");
}

TEST(Rewrite, AFailedWriteLeavesTheOldText) {
  const Folder folder;
  const std::string text =
      "int n = 3 − 1;" + std::string(490, '\n');  // An expectation takes it past 512 bytes.
  folder.write("k.cu", text);
  for (int links = 1; links <= 2; ++links) {
    EXPECT_THAT(folder.run({"sh", "-c",
                            R"(trap '' XFSZ; prlimit --fsize=512 "$0" verify --backend=none --update k.cu)",
                            GLYPHCC_TEST_PROGRAM}),
                exits(2, HasSubstr("cannot write 'k.cu'")));
    EXPECT_EQ(folder.read("k.cu"), text);
    EXPECT_EQ(folder.run({"find", "-name", "*glyphcc-*"}).out, "");
    ASSERT_THAT(folder.run({"ln", "k.cu", concat("twin", links)}), succeeds());
  }
}

TEST(Rewrite, TheBackupOfAKilledRunIsKept) {
  const Folder folder;
  folder.write("k.cu", "int n = 3 − ");
  folder.write("k.cu.glyphcc-backup", "the whole text");
  ASSERT_THAT(folder.run({"ln", "k.cu", "twin.cu"}), succeeds());
  EXPECT_THAT(fix(folder), exits(2, HasSubstr("k.cu.glyphcc-backup")));
  EXPECT_EQ(folder.read("k.cu.glyphcc-backup"), "the whole text");
}

TEST(Fix, LeavesAFileWhoseEncodingIsInDoubt) {
  const std::vector<std::tuple<std::string, const char*, const char*>> cases = {
      {"int città;\n", "latin1", "looks like UTF-8"},
      {"int città; // d\xE9j\xE0 vu\n", "cp1252", "part of it looks like UTF-8"},
      {"auto s = \x93hi\x94;\n", "latin1", "suggests another charset"},
      {"int n = 3 − 1; // caf\xE9\n", "utf-8", "is not utf-8"},
      {"int a;\n int b;", "utf-16le", "looks like UTF-8"}};
  for (const auto& [text, charset, reason] : cases) {
    const Folder folder;
    folder.write("k.cu", text);
    EXPECT_THAT(fix(folder, {"--input-charset", charset, "-Wno-error=ambiguous-charset"}).err,
                AllOf(HasSubstr("'k.cu' is not fixed"), HasSubstr(reason)));
    EXPECT_EQ(folder.read("k.cu"), text);
  }
}

TEST(Fix, WithholdsOnlyTheRepairThatWouldMakeOtherTokens) {
  for (const std::string line :
       {"a /\u200B*p /* c */", "a /\u200B*p", "a /\u200B/ b", "a ∕∗ p", "a +\u200B+b", "a –−b", "0xE−1",
        "L\u200B\"s\"", "#define A \\\u00A0", "∕∕ note \\"}) {
    const Folder folder;
    folder.write("k.cu", concat("x − 1\n", line, "\ny − 1\n"));
    EXPECT_THAT(fix(folder).err, HasSubstr("line 2 of 'k.cu' is not fixed, since ")) << line;
    const std::string fixed = folder.read("k.cu");
    EXPECT_THAT(fixed, AllOf(StartsWith("x - 1\n"), EndsWith("\ny - 1\n")));
    EXPECT_FALSE(is_ascii(fixed)) << fixed;
  }
}

TEST(Fix, LeavesAFileOfAnotherLanguage) {
  const Folder folder;
  const std::string text = "# The step is a − b\n";
  folder.write("sim.jl", text);
  EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=none", "sim.jl"}).err,
              HasSubstr("'sim.jl' is not fixed"));
  EXPECT_EQ(folder.read("sim.jl"), text);
  folder.write("sim.py", text);
  EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=none", "sim.py"}), exits(0));
  EXPECT_EQ(folder.read("sim.py"), text);
  folder.write("kernel.txt", "a − b\n");
  EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=none", "-x", "cuda", "kernel.txt"}), exits(0));
  EXPECT_EQ(folder.read("kernel.txt"), "a - b\n");
}

TEST(Fix, JoinsWhatTheEyeHadJoined) {
  const Folder folder;
  folder.write("k.cu", "wi\u200Bdth = 1e−5 + p−>x + std::\u200Bf(L“a // b”, ‘c’); a −= 0x1p−2; ∕∕ note\n");
  EXPECT_THAT(fix(folder), exits(0, Not(HasSubstr("not fixed"))));
  EXPECT_EQ(folder.read("k.cu"), "width = 1e-5 + p->x + std::f(L\"a // b\", 'c'); a -= 0x1p-2; // note\n");
}

}  // namespace
}  // namespace glyphcc::test
