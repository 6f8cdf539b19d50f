// Files with two readings, UTF-8 in a double-byte code page, the execution charset, and `recode`.
#include <array>
#include <map>

#include <unicode/ucnv.h>

#include "sanitize/fixture.h"
#include "text/unicode.h"

namespace glyphcc::test {
namespace {

constexpr std::string_view mark = "\xEF\xBB\xBF";

TEST(AmbiguousCharset, IsOneErrorForUtf8CodeUnderALegacyCharset) {
  const Folder folder;
  for (const auto& [charset, text] : {std::pair("gbk", "密度"), {"cp1252", "Größe"}, {"cp932", "温度"}}) {
    const std::string option = concat("--input-charset=", charset);
    const std::string source = concat("// ", text, "\nconst char* s = \"", text, "\";\nint ", text, ";\n");
    folder.write("k.cu", source);
    const std::string right = folder.glyphcc({"sanitize", "k.cu"}).out;
    const auto found = folder.check({"k.cu", "--backend=none", option});
    ASSERT_THAT(found, SizeIs(1)) << charset;
    EXPECT_EQ(found[0].name, "ambiguous-charset");
    EXPECT_EQ(found[0].place.line, 2);
    EXPECT_THAT(folder.glyphcc({"sanitize", "k.cu", option}), exits(1));

    folder.write("k.cu", concat(mark, source));
    EXPECT_EQ(folder.glyphcc({"sanitize", "k.cu", option}).out, right);
    folder.write("k.cu", encode(source, charset));
    EXPECT_EQ(folder.glyphcc({"sanitize", "k.cu", option}).out, right);
    folder.write("k.cu", concat("int a;  // ", text, "\n"));
    EXPECT_THAT(folder.glyphcc({"sanitize", "k.cu", option}), succeeds());
  }
}

TEST(AmbiguousCharset, IsSettledByAnEntryThatNamesTheFileOrByTheFlag) {
  const Folder folder;
  folder.write("old/k.cu", "#include \"state.h\"\n");
  folder.write("old/state.h", encode("const char* s = \"状态\";\n", "gbk"));
  folder.write(".glyphcc.yaml", "files:\n  - match: old/**\n    charset: gbk\n");
  EXPECT_THAT(folder.glyphcc({"check", "--backend=none", "old/k.cu"}), exits(1, HasSubstr("state.h:1:")));
  EXPECT_THAT(folder.glyphcc({"sanitize", "old/state.h", "-Wno-error=ambiguous-charset"}).out,
              HasSubstr(R"("\347\212\266\346\200\201")"));
  folder.write(".glyphcc.yaml", "files:\n  - match: old/state.h\n    charset: gbk\n");
  EXPECT_THAT(folder.glyphcc({"check", "--backend=none", "old/k.cu"}), succeeds());
  folder.write(".glyphcc.yaml", "files:\n  - match: state.h\n    charset: utf-8\n");
  EXPECT_THAT(folder.glyphcc({"sanitize", "old/state.h", "--input-charset=gbk"}).out,
              HasSubstr(R"("\327\264\314\254")"));
}

TEST(AmbiguousCharset, IsRefusedBehindWrapAndInCompile) {
  const Folder folder;
  folder.write("a.cpp", "const char* s = \"Größe\";\n");
  EXPECT_THAT(folder.glyphcc({"wrap", "g++", "-finput-charset=cp1252", "-c", "a.cpp"}),
              exits(1, HasSubstr("-Wno-error=ambiguous-charset, in the 'flags' of .glyphcc.yaml")));
  folder.write("k.cu", "__device__ const char* s = \"Größe\";\n");
  EXPECT_THAT(folder.glyphcc({"compile", "k.cu", "--input-charset=cp1252", "-o", "k.ptx"}), exits(1));
  EXPECT_FALSE(folder.has("k.ptx"));
}

std::vector<Diagnostic> losses(std::string_view source) {
  return check(source, {"--backend=none", "-Wcode-page"});
}

TEST(CodePage, WarnsOfWhatIsLost) {
  EXPECT_THAT(losses("// ⟦先清零⟧\nint a;\n"),
              ElementsAre(WarningAtMark(HasSubstr("loses this line's end"))));
  EXPECT_THAT(losses("/*⟦先清零⟧*/ int a;\n"), ElementsAre(WarningAtMark(HasSubstr("end of this comment"))));
  EXPECT_THAT(losses("auto s = \"⟦先清零⟧\";\r\n"), ElementsAre(WarningAtMark(HasSubstr("closing quote"))));
  EXPECT_THAT(losses("int a;\r\n// 先清零\r\nint b;\n// ⟦先清零⟧\nint c;\n"), ElementsAre(WarningAtMark()));
}

TEST(CodePage, IsSilentWhereNothingIsLost) {
  for (const char* source :
       {"// 先清零\r\nint a;\r\n", "// 先清零.\nint a;\n", "// 先清零\n\nint a;\n",
        "// 先清零\n// a\nint a;\n", "/* 先清零\n 先清零**/ int a;\n", "// \"先清零\" a\nint a;\n",
        "auto s = \"先清零' a\";\n", "\xEF\xBB\xBF// 先清零\nint a;\n", "// 先清零"})
    EXPECT_THAT(losses(source), IsEmpty()) << source;
  EXPECT_THAT(check("// 先清零\nint a;\n", {"--backend=none", "-Wall"}), IsEmpty());
}

/// Whether ICU is within a character at the end of `bytes`. Nothing if it has met one that it does not know.
std::optional<bool> waits_for_more(std::string_view bytes, const char* charset) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::array<UChar, 16> units{};
  UChar* end = units.data();
  const char* source = bytes.begin();
  ucnv_toUnicode(converter.getAlias(), &end, units.data() + units.size(), &source, bytes.end(), nullptr,
                 false, &status);
  const bool waits = ucnv_toUCountPending(converter.getAlias(), &status) > 0;
  return U_SUCCESS(status) ? std::optional(waits) : std::nullopt;
}

TEST(CodePage, NamesThePagesInWhichIcuIsWithinACharacter) {
  Strings comments;
  std::string source;
  for (char32_t c = 0x3041; c < 0x9000; c += 251) {
    std::string& comment = comments.emplace_back(c % 2 == 0 ? "" : "密");
    append_utf8(comment, c);
    source += concat("int a", comments.size(), ";  // ", comment, '\n');
  }
  std::map<uint32_t, std::string> said;
  for (const Diagnostic& one : losses(source + "int z;\n")) said[one.place.line] = one.message;
  int compared = 0;
  for (uint32_t line = 1; line <= comments.size(); ++line) {
    for (const char* page : {"932", "936", "949", "950"}) {
      const auto waits = waits_for_more(comments[line - 1], concat("windows-", page).c_str());
      if (!waits) continue;
      EXPECT_EQ(contains(said[line], page), *waits) << comments[line - 1] << " in " << page;
      ++compared;
    }
  }
  EXPECT_GT(compared, 200);
}

TEST_F(Tree, AHostSourceFollowsTheExecutionCharset) {
  folder.write("src/log.h", "#define SHOW(x) puts(#x)\n#define UNIT \"温度\"\n");
  folder.write(
      "src/a.cpp",
      "#include <stdio.h>\n#include \"log.h\"\nint main() {\n  puts(\"密度\\\\ \\x41表\" R\"(速\n度)\");\n"
      "  SHOW(密度 + \"度\");\n  puts(UNIT);\n  puts((const char*)u8\"密\");\n}\n");
  for (const std::string charset : {"UTF-8", "GBK", "CP932"}) {
    const std::string option = "-fexec-charset=" + charset;
    ASSERT_THAT(sanitize({"-o", "out", option}), succeeds());
    ASSERT_THAT(folder.run({"g++", option, "src/a.cpp", "-o", "bare"}), succeeds());
    ASSERT_THAT(folder.run({"g++", option, "out/a.cpp", "-o", "copy"}), succeeds());
    EXPECT_EQ(folder.run({"./copy"}).out, folder.run({"./bare"}).out) << charset;
  }
}

TEST(ExecCharset, GivesTheBytesOfKernelsAndHeaders) {
  const Folder folder;
  for (const char* name : {"k.cu", "k.h", "k.cpp"}) {
    folder.write(name, "__device__ const char* s = \"密\";\n");
    EXPECT_THAT(folder.glyphcc({"sanitize", name}).out, HasSubstr(R"("\345\257\206")"));
    EXPECT_THAT(folder.glyphcc({"sanitize", name, "-fexec-charset=gbk"}).out, HasSubstr(R"("\303\334")"));
    EXPECT_THAT(folder.glyphcc({"sanitize", name, "-fexec-charset=latin1"}),
                exits(1, HasSubstr("is not in latin1")));
  }
  for (const char* option : {"-fexec-charset=utf-16le", "-fexec-charset=ibm037", "-fexec-charset=none"})
    EXPECT_THAT(folder.glyphcc({"sanitize", "k.cu", option}), exits(2));
}

TEST(ExecCharset, KnowsAKernelThatAHeadersMacroMakes) {
  const Folder folder;
  folder.write("k.h", "#ifdef GPU\n#define ENTRY __global__\n#endif\n#define KERNEL extern \"C\" ENTRY\n");
  folder.write("k.cpp", "#include \"k.h\"\nKERNEL void f() { printf(\"密\"); }\n");
  EXPECT_THAT(folder.glyphcc({"sanitize", "k.cpp"}).out, HasSubstr(R"("\345\257\206")"));
  folder.write("k.cpp", "#include \"k.h\"\nvoid f() { printf(\"密\"); }\n");
  EXPECT_THAT(folder.glyphcc({"sanitize", "k.cpp"}).out, HasSubstr("\"\\u5BC6\""));
}

TEST(Recode, ConvertsInPlaceAndASecondRunChangesNothing) {
  const std::string text = "// 表示\r\nconst char* s = \"温度\\n\";\n\x1A";
  for (const char* charset : {"cp932", "gbk", "euc-jp"}) {
    const Folder folder;
    const std::string old = encode(text.substr(0, text.size() - 1), charset) + '\x1A';
    folder.write("src/old.cu", old);
    folder.write("src/new.h", "// 速度\n");
    folder.write("src/notes.txt", old);
    const Strings command = {"recode", "src", concat("--input-charset=", charset)};
    const Finished trial = folder.glyphcc({"recode", "src", command.back(), "--check"});
    EXPECT_THAT(trial, exits(1));
    EXPECT_EQ(trial.out, "src/old.cu\n");
    EXPECT_EQ(folder.read("src/old.cu"), old);
    EXPECT_THAT(folder.glyphcc(command), exits(0, HasSubstr("'src/new.h' is UTF-8 already")));
    EXPECT_EQ(folder.glyphcc(command).out, "");
    EXPECT_EQ(folder.read("src/old.cu"), text) << charset;
    EXPECT_EQ(folder.read("src/new.h"), "// 速度\n");
    EXPECT_EQ(folder.read("src/notes.txt"), old);
    for (int run = 0; run < 2; ++run) EXPECT_THAT(folder.glyphcc({"recode", "src", "--bom"}), exits(0));
    EXPECT_EQ(folder.read("src/old.cu"), concat(mark, text));
  }
}

TEST(Recode, ReadsMarksAndEntriesThatNameAFile) {
  const Folder folder;
  folder.write("wide.cu", "\xFF\xFE" + encode("int θ;\r\n", "utf-16le"));
  folder.write("state.cu", encode("// 状态\n", "gbk"));
  folder.write(".glyphcc.yaml", "files:\n  - match: state.cu\n    charset: gbk\n");
  EXPECT_THAT(folder.glyphcc({"recode", ".", "state.cu"}), exits(0, HasSubstr("out of .glyphcc.yaml")));
  EXPECT_EQ(folder.read("wide.cu"), "int θ;\r\n");
  EXPECT_EQ(folder.read("state.cu"), "// 状态\n");
  EXPECT_EQ(folder.glyphcc({"recode", "."}).out, "");
}

TEST(Recode, DoesNotConvertTwiceUnderAnEntryThatStays) {
  const Folder folder;
  const std::string text = "const char* s = \"θ=30°\";\n";
  folder.write("k.cu", encode(text, "gbk"));
  folder.write(".glyphcc.yaml", "files:\n  - match: k.cu\n    charset: gbk\n");
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(folder.glyphcc({"recode", "."}), exits(0));
    EXPECT_EQ(folder.read("k.cu"), concat(mark, text));
  }
}

TEST(AmbiguousCharset, AnEntryDoesNotLetAFixBreakPlainUtf8) {
  const Folder folder;
  const std::string text = "const char* s = \"é\";\nint\u00A0a;\n";
  folder.write("k.cu", text);
  folder.write(".glyphcc.yaml", "files:\n  - match: k.cu\n    charset: cp1252\n");
  EXPECT_THAT(folder.glyphcc({"check", "--backend=none", "--fix", "k.cu"}).err,
              HasSubstr("looks like UTF-8"));
  EXPECT_EQ(folder.read("k.cu"), text);
}

TEST(Recode, MarksAFileWithTwoReadingsOnlyIfItIsNamedAlone) {
  const Folder folder;
  folder.write("k.cu", "int θ;\n");
  EXPECT_THAT(folder.glyphcc({"recode", ".", "--input-charset=gbk", "--bom"}),
              exits(1, HasSubstr("as UTF-8 and as gbk")));
  EXPECT_THAT(folder.glyphcc({"recode", ".", "--input-charset=gbk"}),
              exits(0, HasSubstr("unless it is gbk")));
  EXPECT_EQ(folder.read("k.cu"), "int θ;\n");
  folder.write(".glyphcc.yaml", "charset: gbk\n");
  folder.write("other.cu", "");
  for (const char* word : {"--input-charset=gbk", "other.cu"})
    EXPECT_THAT(folder.glyphcc({"recode", "k.cu", word, "--bom"}), exits(1));
  EXPECT_THAT(folder.glyphcc({"recode", "k.cu", "--bom"}), exits(0));
  EXPECT_EQ(folder.read("k.cu"), concat(mark, "int θ;\n"));
}

TEST(Recode, RefusesWhatItCouldDamage) {
  const Folder folder;
  const std::tuple<const char*, std::string, const char*, const char*> cases[] = {
      {"a.cu", "// \x81\n", "cp932", "some of it is not cp932"},
      {"a.cu", "// \xED\x40\n", "cp932", "would not convert back"},  // Its twin is FA 5C.
      {"a.cu", "// gr\xF6\xDF\n", "utf-8", "some of it is not"},
      {"a.cu", "// gr\xF6\xDF größe\n", "cp1252", "part of it looks like UTF-8"},
      {"a.cu", encode("// 中文\n", "gbk") + "// 你好\n", "gbk", "part of it looks like UTF-8"},
      {"a.cu", "// \x93q\x94\n", "latin1", "suggests another charset"},
      {"a.cu", encode("int a;\n", "utf-16le"), "latin1", "holds NUL"},
      {"a.cu", "// caf\xE9s\nint x;\n", "utf-16le", "line ends"},
      {"a.py", "# gr\xF6\xDF\n", "latin1", "give -x"}};
  for (const auto& [name, bytes, charset, reason] : cases) {
    folder.write(name, bytes);
    EXPECT_THAT(folder.glyphcc({"recode", name, "--input-charset", charset}), exits(1, HasSubstr(reason)));
    EXPECT_EQ(folder.read(name), bytes);
  }
  EXPECT_THAT(folder.glyphcc({"recode", "none.cu"}), exits(2));
  EXPECT_THAT(folder.glyphcc({"recode"}), exits(2));
}

}  // namespace
}  // namespace glyphcc::test
