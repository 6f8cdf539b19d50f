#include <thread>

#include "sanitize/fixture.h"

namespace glyphcc::test {
namespace {

TEST_F(Tree, OtherFilesAreCopiedAndNothingIsWrittenTwice) {
  folder.write("src/k.cu", "#include \"list.def\"\nint θ;");
  folder.write("src/list.def", "int ρ;");
  folder.write("src/lib/vector", "// -*- C++ -*-\nint φ;");
  folder.write("src/README", "θ − ρ\r\n");
  ASSERT_THAT(folder.run({"chmod", "555", "src/README"}), succeeds());
  ASSERT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/k.cu") + folder.read("out/list.def") + folder.read("out/lib/vector"),
            "#include \"list.def\"\nint _u03B8;int _u03C1;// -*- C++ -*-\nint _u03C6;");
  EXPECT_EQ(folder.read("out/README"), "θ − ρ\r\n");
  const std::string before = listing("out");
  EXPECT_THAT(before, HasSubstr("out/README f 555"));
  EXPECT_THAT(sanitize(), succeeds());
  EXPECT_EQ(listing("out"), before);
  EXPECT_THAT(folder.glyphcc({"sanitize", "out", "--check"}), succeeds());
}

TEST_F(Tree, OnlyWhatASourceIncludesIsAHeader) {
  folder.write("src/m.cpp", "#include <format>\n#include \"outer.def\"\n");
  folder.write("src/outer.def", "#include \"inner.def\"\n");
  folder.write("src/inner.def", "int ρ;");
  folder.write("src/scripts/format", "echo Größe");
  folder.write("src/README.md", "#include \"names.txt\"\n");
  folder.write("src/names.txt", "Zoë");
  ASSERT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/inner.def"), "int _u03C1;");
  EXPECT_EQ(folder.read("out/scripts/format"), "echo Größe");
  EXPECT_EQ(folder.read("out/names.txt"), "Zoë");
}

TEST_F(Tree, CheckListsWhatWouldChangeAndWritesNothing) {
  folder.write("src/a.cu", "int θ;");
  folder.write("src/b.cu", "int b;");
  EXPECT_EQ(sanitize({"--check"}).out, "src/a.cu\n");
  EXPECT_EQ(sanitize({"--check", "-o", "out"}).out, "out/a.cu\nout/b.cu\n");
  EXPECT_FALSE(folder.has("out"));
  ASSERT_THAT(sanitize(), succeeds());
  ASSERT_THAT(folder.run({"rm", "src/b.cu"}), succeeds());
  const Finished stale = sanitize({"--check", "-o", "out"});
  EXPECT_THAT(stale, exits(1));
  EXPECT_EQ(stale.out, "out/b.cu\n");
  EXPECT_TRUE(folder.has("out/b.cu"));
}

TEST_F(Tree, OnlyItsOwnFilesAreRemovedOrReplaced) {
  for (const char* name : {"src/gone/a.cu", "src/edited.cu", "src/shared/b.cu", "src/kind"})
    folder.write(name, "int a;");
  ASSERT_THAT(sanitize(), succeeds());
  for (const char* name : {"out/edited.cu", "out/shared/b.o", "out/new.cu"}) folder.write(name, "mine");
  ASSERT_THAT(folder.run({"rm", "-r", "src/gone", "src/edited.cu", "src/shared", "src/kind"}), succeeds());
  folder.write("src/kind/c.cu", "int c;");
  folder.write("src/new.cu", "int n;");
  EXPECT_THAT(sanitize(), exits(1, HasSubstr("'out/new.cu' was not written by glyphcc")));
  EXPECT_FALSE(folder.has("out/gone") || folder.has("out/shared/b.cu"));
  EXPECT_EQ(folder.read("out/edited.cu") + folder.read("out/shared/b.o") + folder.read("out/new.cu") +
                folder.read("out/kind/c.cu"),
            "mineminemineint c;");
}

TEST_F(Tree, AFailingFileKeepsItsOutputAndStopsNoOther) {
  folder.write("src/a.cu", "int θ;");
  ASSERT_THAT(sanitize(), succeeds());
  folder.write("src/a.cu", "int θ = 1 − 2;");
  folder.write("src/b.cu", "int ρ;");
  EXPECT_THAT(sanitize(), exits(1, StartsWith("src/a.cu:1:12: error: ")));
  EXPECT_EQ(folder.read("out/a.cu") + folder.read("out/b.cu"), "int _u03B8;int _u03C1;");
}

TEST_F(Tree, ACharsetOfSevenBitsIsDecodedToo) {
  folder.write("src/k.cu", encode("int 密度;", "ISO-2022-JP"));
  ASSERT_THAT(sanitize({"-o", "out", "--input-charset=ISO-2022-JP"}), succeeds());
  EXPECT_EQ(folder.read("out/k.cu"), "int _u5BC6_u5EA6;");
}

TEST_F(Tree, LinksAndLoops) {
  folder.write("src/a/h.h", "int θ;");
  folder.write("outside/o.h", "int ρ;");
  for (const auto& [target, link] : {std::pair{"..", "src/a/up"},
                                     {"self", "src/self"},
                                     {"../outside", "src/ext"},
                                     {"../outside", "outside/again"},
                                     {"..", "src/above"}}) {
    ASSERT_THAT(folder.run({"ln", "-s", target, link}), succeeds());
  }
  ASSERT_THAT(sanitize(), succeeds());
  EXPECT_EQ(folder.read("out/a/up/a/h.h") + folder.read("out/ext/o.h") + folder.read("outside/o.h"),
            "int _u03B8;int _u03C1;int ρ;");
  EXPECT_THAT(sanitize({"--check", "-o", "out"}), succeeds());
}

TEST_F(Tree, TheSourceIsNeverHarmed) {
  folder.write("src/k.cu", "int θ;");
  folder.write("src/sub/k.cu", "int ρ;");
  const std::string before = listing("src");
  for (const char* output : {"src", "src/.", ".", "src/sub"})
    EXPECT_THAT(sanitize({"-o", output}), exits(2)) << output;
  folder.write("out/keep", "");
  ASSERT_THAT(folder.run({"ln", "-s", "../src/sub", "out/sub"}), succeeds());
  EXPECT_THAT(sanitize(), exits(1, HasSubstr("out/sub")));
  EXPECT_EQ(listing("src"), before);
  for (int run = 0; run < 2; ++run) EXPECT_THAT(sanitize({"-o", "src/ascii"}), succeeds());
  EXPECT_TRUE(folder.has("src/ascii/sub/k.cu") && !folder.has("src/ascii/ascii"));
}

TEST_F(Tree, HeadersWithNonAsciiNamesAndWidenedLiterals) {
  folder.write("src/données/é.h", "#pragma once\n#define UNIT \"µ\"\nstruct Δ {};");
  folder.write("src/a.cpp", "#include \"données/é.h\"\n#include <données/é.h>\n");
  folder.write("src/via.h", "#include \"données/é.h\"\n");
  folder.write("src/b.cpp",
               "#include \"via.h\"\nstatic_assert(sizeof(U\"a\" UNIT) == 12 && sizeof UNIT == 3);");
  ASSERT_THAT(sanitize(), succeeds());
  EXPECT_TRUE(is_ascii(folder.read("out/a.cpp") + folder.read("out/données/é.h")));
  EXPECT_THAT(folder.run({"g++", "-fsyntax-only", "-Iout", "out/a.cpp", "out/b.cpp"}), succeeds());
  const std::string before = listing("out");
  ASSERT_THAT(sanitize(), exits(0));
  EXPECT_EQ(listing("out"), before);
}

TEST_F(Tree, AKilledRunLeavesWholeFilesAndTheNextFinishes) {
  constexpr int files = 200;
  const std::string padding(40'000, '\n');
  int killed = 0;
  for (int round = 0; round < 6; ++round) {
    for (int i = 0; i < files; ++i)
      folder.write(concat("src/", i % 7, '/', i, ".cu"), concat(padding, "int θ", round, ";"));
    auto child =
        Child::spawn({{GLYPHCC_TEST_PROGRAM, "sanitize", "src", "-o", "out"}, {}, folder.path()}, {});
    // It is killed once it has written the first of this round's files, or a later one.
    const std::string awaited = concat("out/0/", 7 * round, ".cu");
    while (!folder.has(awaited) || !folder.read(awaited).ends_with(concat(round, ';')))
      std::this_thread::yield();
    killed += child->kill().signal != 0 ? 1 : 0;
    for (int i = 0; i < files; ++i) {
      const std::string name = concat("out/", i % 7, '/', i, ".cu");
      EXPECT_TRUE(!folder.has(name) || folder.read(name).ends_with(';')) << name;
    }
  }
  EXPECT_GT(killed, 0);
  EXPECT_THAT(sanitize(), succeeds());
  EXPECT_THAT(folder.glyphcc({"sanitize", "src", "-o", "fresh"}), succeeds());
  EXPECT_THAT(folder.run({"diff", "-r", "out", "fresh"}), succeeds());
}

class Remap : public Tree {
 protected:
  std::string remap(const std::string& log, const char* format = "text") const {
    folder.write("log", log);
    return folder
        .run({"sh", "-c", "\"$0\" remap out --diagnostics-format \"$1\" <log", GLYPHCC_TEST_PROGRAM, format})
        .out;
  }
};

TEST_F(Remap, RealCompilersLogs) {
  folder.write("src/h.h", "\tint φ(int θmax) {\t return θmax +   ⟦τ; }\n");
  folder.write("src/k.cpp", "\n#include \"h.h\"\n");
  ASSERT_THAT(sanitize(), succeeds());
  const std::string place = "src/" + marks().back() + ": error: ";
  for (const Strings& command : {Strings{"g++", "-fdiagnostics-color=always"}, Strings{GLYPHCC_TEST_CXX},
                                 Strings{GLYPHCC_TEST_NVCC, "-x", "cu"}}) {
    Strings words = command;
    extend(words, {"-c", "out/k.cpp"});
    EXPECT_THAT(remap(folder.run(words).err),
                AllOf(HasSubstr(place), HasSubstr("τ"), Not(HasSubstr("_u03")), Not(HasSubstr("out/"))))
        << command[0];
  }
  EXPECT_THAT(remap(folder.run({"g++", "-c", "out/k.cpp"}).err),
              HasSubstr("In file included from src/k.cpp:2:"));
}

TEST_F(Remap, MsbuildLogsFromAnotherMachine) {
  folder.write("src/k.cu", "void f(stPath* θ) { θ->θmax = ρ; }\n");
  ASSERT_THAT(sanitize(), succeeds());
  const std::string log =
      "1>------ Build started ------\r\n1>C:/p/k.cu(1): error : class \"stPath\" has no member "
      "\"_u03B8max\"\r\n"
      "1>C:\\my p\\out\\k.cu(1,46): error C2065: '_u03C1': undeclared identifier [C:\\p\\a.vcxproj]\r\n"
      "1>C:\\other\\x.h(3): warning C4996: old\r\n";
  const std::string expected =
      "------ Build started ------\nsrc/k.cu(1,24): error: class \"stPath\" has no member \"θmax\"\n"
      "src/k.cu(1,31): error: 'ρ': undeclared identifier [C2065]\nC:\\other\\x.h(3): warning: old [C4996]\n";
  EXPECT_EQ(remap(log, "msvc"), expected);
  EXPECT_EQ(remap(encode("\uFEFF" + log, "UTF-16LE"), "msvc"), expected);
}

TEST_F(Remap, OpensVersion1AndRefusesOthers) {
  folder.write("src/k.cu", "int θ = ρ;");
  folder.write("out/k.cu", "int _u03B8 = _u03C1;");
  const std::string manifest =
      R"({"format": "glyphcc-tree", "version": 1, "source": "../src", "style": "mangled", "characters": "θρ",
                                   "ascii_names": [], "entries": [{"path": "k.cu", "kind": "file"}]})";
  folder.write("out/.glyphcc-manifest.json", manifest);
  EXPECT_THAT(remap("out/k.cu:1:14: error: no '_u03C1'\n"), StartsWith("src/k.cu:1:10: error: no 'ρ'"));
  folder.write("out/.glyphcc-manifest.json", replace_all(manifest, "\"version\": 1", "\"version\": 2"));
  EXPECT_THAT(sanitize(), exits(2, HasSubstr("newer glyphcc")));
  folder.write("out/.glyphcc-manifest.json", replace_all(manifest, "k.cu", "../src/k.cu"));
  EXPECT_THAT(sanitize(), exits(2, HasSubstr("damaged")));
}

}  // namespace
}  // namespace glyphcc::test
