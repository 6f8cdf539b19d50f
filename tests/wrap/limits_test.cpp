// What a second step cannot keep is refused, and the compiler's verdict stays what it is.
#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

constexpr const char* clang = GLYPHCC_TEST_CLANG;

Finished build(std::string_view text, Strings words, const std::string& name = "a.cpp") {
  const Folder folder;
  folder.write(name, text);
  extend(words, {"-c", name});
  return wrap(folder, words);
}

/// Clang takes `∇` in C only from C23 on.
Finished build_c_with_clang(std::string_view text, Strings options = {}) {
  options.insert(options.begin(), {clang, "-x", "c", "-std=c17"});
  return build(text, options, "a.c");
}

testing::Matcher<Finished> refuses(const std::string& text) {
  return exits(1, AllOf(HasSubstr(text), HasSubstr("[-Wwrap-limit]"), HasSubstr("-Wno-error=wrap-limit")));
}

TEST(Limits, ClangsSecondStepHasTheMacrosOfAPragma) {
  EXPECT_THAT(
      build_c_with_clang("#define ONE 1\n#define PACKING ONE\n#pragma pack(PACKING)\n#undef ONE\n"
                         "struct S { char c; double ∇; };\n_Static_assert(sizeof(struct S) == 9, \"\");\n"
                         "_Static_assert(sizeof \"?\\\n?=\" == 4, \"\");\n",
                         {"-w"}),
      succeeds());
}

TEST(Limits, APragmaThatCannotKeepItsMeaningIsRefused) {
  EXPECT_THAT(build_c_with_clang("int ∇ = __COUNTER__;\n#pragma pack(__COUNTER__)\n"),
              exits(1, AllOf(HasSubstr("a.c:2:"), HasSubstr("'__COUNTER__'"))));
  EXPECT_THAT(build_c_with_clang("#define S(x) #x\n#pragma clang section bss=S(∇)\nint ∇;\n"),
              exits(1, HasSubstr("'#'")));
  EXPECT_THAT(build_c_with_clang("enum { n = 1 };\n#define n (n + 1)\n#pragma pack(n)\nint ∇ = n;\n"),
              exits(1, HasSubstr("'n'")));
  const std::string popped =
      "#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#pragma pop_macro(\"N\")\n#pragma pack(N)\nint ∇;\n";
  EXPECT_THAT(build_c_with_clang(popped), exits(1, HasSubstr("'N'")));
  EXPECT_THAT(build(popped, {clang}), succeeds());
}

TEST(Limits, AColumnIsRefusedWhereItIsRead) {
  const std::string text = "#include <source_location>\nint NAME = std::source_location::current().";
  EXPECT_THAT(build(text + "column();\n", {"g++", "-std=c++20", "-DNAME=∇", "-w"}), refuses("a.cpp:2:44"));
  EXPECT_THAT(build(text + "column();\n", {"g++", "-std=c++20", "-DNAME=θ"}), succeeds());
  EXPECT_THAT(build(text + "line(), column;\n", {"g++", "-std=c++20", "-DNAME=∇"}), succeeds());
}

TEST(Limits, WhatClangsCopyWouldLose) {
  EXPECT_THAT(build("const char*\u00A0t = __TIMESTAMP__;\n", {clang}), refuses("has no time"));
  const Folder folder;
  folder.write("p.h", "#define FAST 1\n");
  folder.write("a.cpp", "int\u00A0a = FAST;\n");
  ASSERT_THAT(folder.run({clang, "-xc++-header", "p.h", "-o", "p.h.pch"}), succeeds());
  EXPECT_THAT(wrap(folder, {clang, "-include-pch", "p.h.pch", "-c", "a.cpp"}), refuses("-include"));
  EXPECT_THAT(wrap(folder, {clang, "-include", "p.h", "-c", "a.cpp"}), exits(0));
}

TEST(Limits, AHeaderAfterAPragmaOfOptions) {
  const std::string pragma = "#pragma GCC optimize(\"fast-math\")\n";
  EXPECT_THAT(build(pragma + "#include <math.h>\nint ∇;\n", {"gcc"}, "a.c"),
              refuses("what this header sees"));
  EXPECT_THAT(build("#include <math.h>\n" + pragma + "int ∇;\n", {"gcc"}, "a.c"), succeeds());
}

TEST(TwoSteps, LeaveTheDataOfAnAsmStatement) {
  const Folder folder;
  folder.write("a.cpp", R"x(asm(".data\n∇m: .string \"é ∇m\"\n.text");
extern "C" char ∇m[];
int main() { __builtin_puts(∇m); }
)x");
  ASSERT_THAT(wrap(folder, {"g++", "a.cpp", "-o", "a"}), succeeds());
  EXPECT_EQ(folder.run({"./a"}).out, "é ∇m\n");
}

TEST(Limits, TheUserMayAcceptOne) {
  const Folder folder;
  folder.write("a.c", "int ∇ = __builtin_LINE();\n");
  EXPECT_THAT(wrap(folder, {clang, "-x", "c", "-std=c17", "-c", "a.c"}), refuses(".glyphcc.yaml"));
  folder.write(".glyphcc.yaml", "flags: [-Wno-error=wrap-limit]\n");
  EXPECT_THAT(wrap(folder, {clang, "-x", "c", "-std=c17", "-c", "a.c"}), exits(0, HasSubstr("warning: ")));
}

TEST(Limits, MacrosThatAPragmaOfGccsDefines) {
  const std::string text = "#pragma GCC target(\"crc32\")\n#ifndef __CRC32__\n#error\n#endif\nint NAME;\n";
  EXPECT_THAT(build(text, {"gcc", "-DNAME=θ"}, "a.c"), succeeds());
  EXPECT_THAT(build(text, {"gcc", "-DNAME=∇"}, "a.c"), refuses("'__CRC32__'"));
  EXPECT_THAT(build("#pragma GCC optimize(\"O3\")\nint ∇ = __LINE__;\n", {"gcc"}, "a.c"), succeeds());
}

TEST(Limits, Coverage) {
  const std::string text = "int ∇(void) { return 1; }\n";
  EXPECT_THAT(build_c_with_clang(text, {"-fprofile-instr-generate", "-fcoverage-mapping"}),
              refuses("-fcoverage-mapping"));
  EXPECT_THAT(build(text, {clang, "-fprofile-instr-generate", "-fcoverage-mapping"}), succeeds());
}

TEST(Limits, AModuleKeepsItsNames) {
  const Folder folder;
  folder.write("m.cpp", "export module m;\nexport int θ = 1, ∇ = 2;\n");
  folder.write("a.cpp", "import m;\nint main() { return θ + ∇; }\n");
  ASSERT_THAT(wrap(folder, {"g++", "-std=c++20", "-fmodules-ts", "-c", "m.cpp"}), succeeds());
  ASSERT_THAT(wrap(folder, {"g++", "-std=c++20", "-fmodules-ts", "a.cpp", "m.o"}), succeeds());
  EXPECT_THAT(folder.run({"./a.out"}), exits(3));
}

TEST(Limits, ALinkDemanglesOnlyWhatAHostCompilerMayRefuse) {
  const Folder folder;
  folder.write("a.cpp", "int cvt_u1024(), ∇();\nint main() { return cvt_u1024() + ∇(); }\n");
  ASSERT_THAT(wrap(folder, {"g++", "-c", "a.cpp"}), succeeds());
  EXPECT_THAT(wrap(folder, {"g++", "a.o"}),
              exits(1, AllOf(HasSubstr("`cvt_u1024()'"), HasSubstr("`∇()'"), HasSubstr("'∇' is '_u2207'"))));
}

/// Has GCC speak English, or German.
class Warnings : public testing::TestWithParam<const char*> {
 protected:
  Warnings() {
    EXPECT_THAT(folder.run({"localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"}), exits(0));
    extend(folder.environment,
           {"LOCPATH=" + folder.path(), "LC_ALL=de_DE.UTF-8", concat("LANGUAGE=", GetParam())});
  }

  Finished compile(std::string_view text, Strings options) {
    folder.write("a.cpp", text);
    options.insert(options.begin(), {"g++", "-c", "a.cpp"});
    return wrap(folder, options);
  }
  Folder folder;
};

INSTANTIATE_TEST_SUITE_P(Languages, Warnings, testing::Values("en", "de"));

TEST_P(Warnings, OnlyItsOwnCommentExcusesAFallthrough) {
  const std::string head = "int f(int ∇) {\n  switch (∇) {\n    case 1: ++∇;  // falls through\n";
  const std::string tail = "    default: return ∇;\n  }\n}\n";
  EXPECT_THAT(compile(head + tail, {"-Wextra", "-Werror"}), succeeds());
  const std::string faulty = head + "    case 2: ++∇;\n" + tail;
  const auto is_one_warning = AllOf(HasSubstr("a.cpp:4:"), Not(HasSubstr("a.cpp:3:")));
  EXPECT_THAT(compile(faulty, {"-Wextra"}), exits(0, is_one_warning));
  const Finished failed = compile(faulty, {"-Wextra", "-Werror"});
  EXPECT_THAT(failed, exits(1, is_one_warning));
  EXPECT_THAT(failed.err, HasSubstr(GetParam() == std::string_view("de") ? "Fehler" : "error"));
}

TEST_P(Warnings, PedantryStillHoldsWhereItWouldRefuseAName) {
  EXPECT_THAT(compile("int x²[0];\n", {"-pedantic-errors"}), exits(1, HasSubstr("a.cpp:1:")));
  EXPECT_FALSE(folder.has("a.o"));
}

}  // namespace
}  // namespace glyphcc::test
