#include <llvm/Support/Compiler.h>

#include "kit/kit.h"

namespace glyphcc::test {
namespace {

using namespace std::string_literals;

std::vector<Diagnostic> hazards(std::string_view source, Strings options = {}) {
  options.emplace_back("--backend=none");
  return check(source, options);
}

TEST(Hazards, LookalikesNameWhatWasMeant) {
  const std::pair<const char*, const char*> cases[] = {
      {"−", "-"},      {"–", "-"},  {"×", "*"},  {"÷", "/"},   {"≤", "<="}, {"≠", "!="}, {"；", ";"},
      {"\u037E", ";"}, {"（", "("}, {"，", ","}, {"…", "..."}, {"→", "->"}, {"∣", "|"}};
  for (const auto& [seen, meant] : cases) {
    EXPECT_THAT(
        hazards(concat("int a = b⟦", seen, "⟧c;")),
        ElementsAre(ErrorAtMark(EndsWith(concat("did you mean '", meant, "'? [lookalike-character]")))));
  }
}

TEST(Hazards, CurlyQuotesAreOneFault) {
  EXPECT_THAT(hazards("f(⟦“it's a − b // c”);"), ElementsAre(ErrorAtMark(HasSubstr("U+201C"))));
  EXPECT_THAT(hazards("f(\"done⟦”);"), ElementsAre(ErrorAtMark(HasSubstr("U+201D"))));
  EXPECT_THAT(hazards("#include ⟦“a.h”\n"), ElementsAre(ErrorAtMark(HasSubstr("U+201C"))));
}

TEST(Hazards, ACommentPastedFromAPdfIsOneFault) {
  EXPECT_THAT(hazards("int a; ⟦∕∕⟧ a − b\n"), ElementsAre(ErrorAtMark(HasSubstr("did you mean '//'"))));
}

TEST(Hazards, OtherCharactersInCode) {
  EXPECT_THAT(hazards("int a⟦\u200Bb;"), ElementsAre(ErrorAtMark(HasSubstr("[invisible-character]"))));
  EXPECT_THAT(hazards("int t = 20⟦°;"), ElementsAre(ErrorAtMark(HasSubstr("[stray-character]"))));
  EXPECT_THAT(hazards("int a = (b)⟦²;"), ElementsAre(ErrorAtMark(HasSubstr("cannot start a name"))));
  EXPECT_THAT(hazards("int a;⟦\x1A int b;"), ElementsAre(ErrorAtMark(HasSubstr("Ctrl-Z"))));
  EXPECT_THAT(hazards("char c = ⟦'θ'⟧;"), ElementsAre(ErrorAtMark(HasSubstr("[character-too-large]"))));
  EXPECT_THAT(hazards("int a⟦\u3164;"), ElementsAre(WarningAtMark(HasSubstr("[invisible-in-name]"))));
  EXPECT_THAT(hazards("int a; // b ⟦\\ \nint c;"),
              ElementsAre(WarningAtMark(HasSubstr("[backslash-space]"))));
  EXPECT_THAT(hazards("int alpha;⟦\0int b;\n\0\0"s), ElementsAre(WarningAtMark(HasSubstr("U+0000"))));
}

TEST(Hazards, ProseIsSilent) {
  EXPECT_THAT(
      hazards("// حساب الكثافة\u200F — “a − b”；\u00A0\n/* \u202Bנ\u202C */ auto s = \"− “” \u200B\";\n"
              "#pragma region 初始化（一）\n#if X\n#error θ ≤ 0 isn’t allowed\n#endif\nfloat ρ, p, Θ, θ, l1, "
              "ll, 力, カ;"),
      IsEmpty());
}

TEST(Hazards, DeadBranchesRaiseNothing) {
  const std::string source =
      "#ifdef A\nint a = 1 ⟦− 2;\n#elif __CUDA_ARCH__ < 100\nint größ\xE9, _u03B8, b\u00A0;\n#endif\nint θ;";
  EXPECT_THAT(hazards(source), IsEmpty());
  EXPECT_THAT(hazards(source, {"-DA"}), ElementsAre(ErrorAtMark(HasSubstr("U+2212"))));
}

TEST(Hazards, AHeaderInADeadBranchRaisesNothing) {
  const Folder folder;
  folder.write("k.cu", "#ifdef A\n#include \"h.h\"\n#endif\n");
  folder.write("h.h", "int a = 1 ⟦− 2;");
  EXPECT_THAT(folder.check(), IsEmpty());
  EXPECT_THAT(folder.check({"k.cu", "-DA"}), ElementsAre(ErrorAtMark()));
}

TEST(Hazards, NamesAreComparedAcrossFilesAndOptions) {
  const Folder folder;
  folder.write("h.h", "__device__ int scale = 1, _u03B8 = 2;");
  folder.write("k.cu", "#include \"h.h\"\n__device__ int ⟦sc\u0430le = 3;");
  EXPECT_THAT(folder.check(), ElementsAre(WarningAtMark(HasSubstr("U+0430 CYRILLIC SMALL LETTER A"))));
  folder.write("k.cu", "#include \"h.h\"\n#ifdef A\nθ\n#endif\nconstexpr int ⟦\\u03b8 = 3;");
  EXPECT_THAT(folder.check(), ElementsAre(ErrorAtMark(HasSubstr("[mangled-collision]"))));
  EXPECT_THAT(hazards("int ⟦_u03A9;", {"-DΩ=1"}), ElementsAre(ErrorAtMark(HasSubstr("[mangled-collision]"))));
}

TEST(Warnings, FlagsAndCommentsControlThem) {
  const std::string source = "int⟦\u00A0a;";
  EXPECT_THAT(hazards(source, {"-Wno-odd-space"}), IsEmpty());
  EXPECT_THAT(hazards(source, {"-w"}), IsEmpty());
  EXPECT_THAT(hazards(source, {"-Werror"}), ElementsAre(ErrorAtMark()));
  EXPECT_THAT(hazards(source, {"-Werror=odd-space"}), ElementsAre(ErrorAtMark()));
  EXPECT_THAT(hazards(source, {"-Wno-error=odd-space", "-Werror"}), ElementsAre(WarningAtMark()));
  EXPECT_THAT(hazards("int\u00A0a; // glyphcc-ignore(non-nfc, odd-space)\nint⟦\u00A0b;\n// "
                      "glyphcc-ignore(odd-space)\nint\u00A0c;"),
              ElementsAre(WarningAtMark()));
  EXPECT_THAT(check(kernel("int α; // glyphcc-ignore(cuda-177)\nint ⟦β;")),
              ElementsAre(WarningAtMark(HasSubstr("[cuda-177]"))));
}

TEST(Fix, KeepsTheEncodingAndLeavesLiteralsAndProse) {
  const std::string pasted = "a =\u3000b ＊ c； f(“x × y”); // a × b\r\n";
  const std::string mended = "a = b * c; f(\"x × y\"); // a × b\r\n";
  const Folder folder;
  for (const auto& [charset, mark] :
       {std::pair{"UTF-8", "\uFEFF"}, {"UTF-16BE", "\uFEFF"}, {"Shift_JIS", ""}, {"GBK", ""}}) {
    folder.write("k.cu", encode(mark + pasted, charset));
    ASSERT_THAT(folder.run({"chmod", "750", "k.cu"}), succeeds());
    EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=none", "k.cu", "--input-charset", charset}),
                exits(0, HasSubstr("5 repairs")));
    EXPECT_EQ(folder.read("k.cu"), encode(mark + mended, charset));
    EXPECT_EQ(folder.run({"stat", "-c%a", "k.cu"}).out, "750\n");
  }
}

TEST(Fix, LeavesWhatIsNotCertain) {
  const Folder folder;
  const std::string uncertain =
      "e = 1⁄2 * m + 3 ÷ 4; int v[] = {1‚2‚3};\na — b; c −−d; e /× f; r × F; u ⋅ v; p → q; int scale, "
      "sc\u0430le;";
  folder.write("k.cu", uncertain);
  EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=none", "k.cu"}), exits(1));
  EXPECT_EQ(folder.read("k.cu"), uncertain);
}

TEST(Hazards, AnUnescapedWindowsPathIsOneError) {
  EXPECT_THAT(check("#line 1 \"C:⟦\\Users\\me\\m.py\"\n" + kernel("")),
              ElementsAre(ErrorAtMark(HasSubstr("[line-path]"))));
}

TEST(Limits, EachRefusalNamesItsFlagAndTheFlagLiftsIt) {
  const Folder folder;
  folder.write("deep.cu", kernel("*x = " + std::string(2500, '(') + "1" + std::string(2500, ')') + ";"));
  folder.write("long.cu", "__device__ int " + std::string(5000, 'a') + ";");
  folder.write("nest.cu", "#include \"0.h\"\n");
  for (int i = 0; i <= 210; ++i)
    folder.write(concat(i, ".h"), i < 210 ? concat("#include \"", i + 1, ".h\"\n") : "");
  const std::pair<const char*, const char*> cases[] = {{"deep.cu", "--max-bracket-depth"},
                                                       {"long.cu", "--max-identifier-length"},
                                                       {"nest.cu", "--max-include-depth"}};
  for (const auto& [file, flag] : cases) {
    EXPECT_THAT(folder.check({file}), ElementsAre(testing::Field(&Diagnostic::message, HasSubstr(flag))));
    EXPECT_THAT(folder.check({file, flag, "6000"}), IsEmpty());
  }
  EXPECT_THAT(folder.glyphcc({"check", "deep.cu", "--max-bracket-depth=0.5"}),
              exits(2, HasSubstr("above 0")));
  EXPECT_THAT(folder.glyphcc({"check", "long.cu", "--max-file-size=4K"}),
              exits(1, HasSubstr("--max-file-size")));
  const char* const cap = LLVM_ADDRESS_SANITIZER_BUILD ? "--as=unlimited" : "--as=1073741824";
  EXPECT_THAT(folder.run({"prlimit", cap, GLYPHCC_TEST_PROGRAM, "check", "/dev/zero"}),
              exits(1, HasSubstr("--max-file-size")));
}

TEST(Limits, ABinaryFileIsOneError) {
  const Folder folder;
  EXPECT_THAT(folder.check({"/bin/ls"}), ElementsAre(testing::Field(&Diagnostic::name, "invalid-encoding")));
}

TEST(Limits, AHundredErrorsOnALongLineGiveAShortReport) {
  std::string line;
  for (int i = 0; i < 100; ++i) line += concat("*x = ⟦φ", i, ";", std::string(10'000, ' '));
  const Folder folder;
  folder.write("k.cu", kernel(line));
  std::vector<Diagnostic> errors = folder.check();
  std::erase_if(errors, [](const Diagnostic& one) { return one.severity != Severity::error; });
  EXPECT_THAT(errors, AllOf(SizeIs(100), testing::Each(ErrorAtMark())));
  EXPECT_LT(folder.glyphcc({"check", "k.cu"}).err.size(), 40'000U);
}

}  // namespace
}  // namespace glyphcc::test
