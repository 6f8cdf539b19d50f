// What a tree's output may replace, remove and copy.
#include "base/hash.h"
#include "os/paths.h"
#include "sanitize/fixture.h"

namespace glyphcc::test {
namespace {

TEST_F(Tree, AnEditedOutputIsNotReplaced) {
  folder.write("src/k.cu", "int θ;");
  ASSERT_THAT(folder.run({"ln", "-s", "k.cu", "src/link.cu"}), succeeds());
  ASSERT_THAT(sanitize(), succeeds());
  folder.write("out/k.cu", "mine");
  ASSERT_THAT(folder.run({"ln", "-sf", "elsewhere", "out/link.cu"}), succeeds());
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(sanitize(),
                exits(1, AllOf(HasSubstr("'out/k.cu' has changed"), HasSubstr("'out/link.cu' has changed"))));
  EXPECT_EQ(folder.read("out/k.cu") + link_target(folder.path("out/link.cu")), "mineelsewhere");
  ASSERT_THAT(folder.run({"rm", "out/k.cu", "out/link.cu"}), succeeds());
  EXPECT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/link.cu"), "int _u03B8;");
}

TEST_F(Tree, EachExtensionThatGccTakesForCxxIsSanitized) {
  for (const char* name : {"a.cp", "a.hp", "a.C", "a.H", "a.c++", "a.tcc"}) {
    folder.write(concat("src/", name), "int θ;");
    ASSERT_THAT(sanitize(), succeeds());
    EXPECT_EQ(folder.read(concat("out/", name)), "int _u03B8;") << name;
  }
}

TEST_F(Tree, AHeaderWithAnyExtensionIsSanitizedHoweverItIsIncluded) {
  folder.write("src/t.foo", "int Δ = 1;\n");
  for (const char* line : {"#include \"t.foo\" // see <a.h>", "#include \\\n\"t.foo\"",
                           "/* a\nb */ #include \"t.foo\"", "%:include /* a\nb */ \"t.foo\""}) {
    folder.write("src/k.cu", concat(line, "\nint n = Δ;\n"));
    ASSERT_THAT(sanitize(), succeeds()) << line;
    EXPECT_EQ(folder.read("out/t.foo"), "int _u0394 = 1;\n") << line;
  }
}

TEST_F(Tree, APathThatWasNeverWrittenIsNotItsOwn) {
  for (const char* name : {"src/mended.cu", "src/dropped.cu"}) folder.write(name, "int n = 3 − 1;");
  ASSERT_THAT(sanitize(), exits(1));
  for (const char* name : {"out/mended.cu", "out/dropped.cu"}) folder.write(name, "mine");
  folder.write("src/mended.cu", "int n;");
  ASSERT_THAT(folder.run({"rm", "src/dropped.cu"}), succeeds());
  EXPECT_THAT(sanitize(), exits(1, HasSubstr("'out/mended.cu' was not written by glyphcc")));
  EXPECT_EQ(folder.read("out/mended.cu") + folder.read("out/dropped.cu"), "minemine");
}

TEST_F(Tree, AManifestOfTheFirstReleaseProvesWhatItHasDigestsFor) {
  folder.write("src/k.cu", "int ρ;");
  folder.write("src/same.cu", "int same;");
  for (const char* name : {"out/k.cu", "out/gone.cu", "out/failed.cu"}) folder.write(name, "int _u03B8;");
  folder.write("out/same.cu", "int same;");
  folder.write("out/.glyphcc-manifest.json", R"({
 "format": "glyphcc-tree", "version": 1, "source": "../src", "style": "mangled", "characters": "θ", "ascii_names": [],
 "entries": [{"path": "failed.cu", "kind": "file"}, {"path": "same.cu", "kind": "file"},
  {"path": "gone.cu", "kind": "file", "digest": "d8d10395d4500ea7e1a7a2c86083d6a1a514bc99"},
  {"path": "k.cu", "kind": "file", "digest": "d8d10395d4500ea7e1a7a2c86083d6a1a514bc99"}]})");
  ASSERT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/k.cu"), "int _u03C1;");
  EXPECT_EQ(list_folder(folder.path("out")),
            (Strings{".glyphcc-manifest.json", "failed.cu", "k.cu", "same.cu"}));
  folder.write("src/same.cu", "int other;");
  EXPECT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/same.cu"), "int other;");
}

TEST_F(Tree, WhatAKilledRunWroteIsProvedByItsLedger) {
  folder.write("src/k.cu", "int θ;");
  ASSERT_THAT(sanitize(), succeeds());
  folder.write("out/k.cu", "int second;");
  folder.write("out/.glyphcc-pending", concat("glyphcc-written 1\n", digest("int second;"), " k.cu\n"));
  folder.write("src/k.cu", "int third;");
  EXPECT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/k.cu"), "int third;");
  EXPECT_FALSE(folder.has("out/.glyphcc-pending"));
}

TEST_F(Tree, OtherOutputTreesAreNotCopied) {
  folder.write("src/k.cu", "int θ;");
  ASSERT_THAT(sanitize({"-o", "src/build/one"}), succeeds());
  ASSERT_THAT(folder.run({"ln", "-s", "build/one", "src/latest"}), succeeds());
  for (const char* output : {"src/two", "src/build/one", "src/two"})
    ASSERT_THAT(sanitize({"-o", output}), succeeds());
  EXPECT_EQ(folder.run({"find", "-L", "src/two", "src/build", "-name", "k.cu"}).out,
            "src/two/k.cu\nsrc/build/one/k.cu\n");
}

TEST_F(Tree, ALinkTakesThePlaceOfNoFile) {
  folder.write("src/inc/ü.h", "constexpr int n = 1;");
  folder.write("src/k.cpp", "#include \"ü.h\"\nstatic_assert(n == 1);");
  for (const std::string rival : {"inc/_u00FC.h", "_u00FC.h"}) {
    ASSERT_THAT(sanitize(), succeeds());
    folder.write("src/" + rival, "constexpr int n = 2;");
    EXPECT_THAT(sanitize(), exits(0, HasSubstr("non-ascii-include")));
    EXPECT_EQ(folder.read("out/" + rival), "constexpr int n = 2;");
    EXPECT_THAT(folder.run({"g++", "-fsyntax-only", "-Iout/inc", "out/k.cpp"}), succeeds());
    ASSERT_THAT(folder.run({"rm", "src/" + rival}), succeeds());
  }
}

}  // namespace
}  // namespace glyphcc::test
