// A sanitized program prints what its source prints, under whichever flags it is then built.
#include "sanitize/fixture.h"

namespace glyphcc::test {
namespace {

class KeptText : public Tree {
 protected:
  std::string output_of(const std::string& top, const char* flag) const {
    EXPECT_THAT(folder.run({"g++", flag, top + "/m.cpp", "-o", "app"}), exits(0));
    return folder.run({folder.path("app")}).out;
  }

  void expect_same_output(std::string_view before, std::string_view statements) const {
    folder.write("src/m.cpp",
                 concat("#include <cstdio>\n", before, "\nint main() {\nint θ = 4;\n", statements, "\n}\n"));
    ASSERT_THAT(sanitize({"-o", "out", "-Wno-file-macro"}), succeeds());
    EXPECT_TRUE(is_ascii(folder.read("out/m.cpp")));
    EXPECT_THAT(output_of("src", "-DDEBUG"), HasSubstr("θ"));
    for (const char* flag : {"-DDEBUG", "-UDEBUG"})
      EXPECT_EQ(output_of("out", flag), output_of("src", flag)) << flag;
  }
};

TEST_F(KeptText, ASpliceIsNoSpace) {
  expect_same_output("#ifdef DEBUG\n#define SHOW(x) puts(#x)\n#else\n#define SHOW(x) (void)(x)\n#endif",
                     "SHOW(1+\\\nθ); SHOW(θ \\\n+1);");
}

TEST_F(KeptText, OfAMacroWrittenWithDigraphs) {
  expect_same_output(
      "#ifdef DEBUG\n#define SHOW(x) pu %:%: ts(%:x)\n#else\n#define SHOW(x) (void)(x)\n#endif",
      "SHOW(θ + 1);");
  expect_same_output("#define SHOW(x) puts(%:x)", "#ifdef DEBUG\nSHOW(θ);\n#endif");
}

TEST_F(KeptText, IsRefusedAroundAStringifierThatAnotherMacroCalls) {
  folder.write("src/m.cpp",
               "#define STR(x) #x\n#define same(x) x\n#define SHOW(x) #x, x\n"
               "SHOW(same(STR)(same(θ)) _Pragma(\"unroll θ\") θ);\n");
  EXPECT_THAT(sanitize({"-o", "out"}).err, HasSubstr("[-Wmangled-text]"));
}

TEST_F(KeptText, IsRefusedWhereTheStringifierIsChosenOrPasted) {
  const std::string macros =
      "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n#define PICK(a, b, n, ...) n\n"
      "#define PRINT_1(a) #a\n#define PRINT_2(a, b) #a #b\n#define SUM_1(a) a\n#define SUM_2(a, b) a + b\n";
  for (const char* show :
       {"#define SHOW(...) PICK(__VA_ARGS__, @2, @1)(__VA_ARGS__)",
        "#define WHICH(...) PICK(__VA_ARGS__, @2, @1)\n#define SHOW(x) WHICH(x)(x)",
        "#define SHOW(x) CAT(@, LEVEL)(x)", "#define BY(n, x) @##n(x)\n#define SHOW(x) BY(1, x)",
        "#define BY(f, ...) CAT(f, 1)(__VA_ARGS__)\n#define SHOW(x) BY(@, x)",
        "#define CALL(f, list) f list\n#define SHOW(x) CALL(@1, (x))"}) {
    const auto sanitized_with = [&](const char* family) {
      folder.write("src/m.cpp",
                   concat(macros, replace_all(show, "@", family), "\n#ifdef DEBUG\nSHOW(θ);\n#endif\n"));
      return sanitize({"-o", "out"});
    };
    EXPECT_THAT(sanitized_with("PRINT_"), exits(1, HasSubstr("[-Wmangled-text]"))) << show;
    EXPECT_THAT(sanitized_with("SUM_"), succeeds()) << show;
  }
}

TEST_F(KeptText, IsRefusedForAListThatAnotherBranchReadsAgain) {
  folder.write("src/list.h", "X(α) X(β)\n");
  folder.write("src/m.cpp",
               "#define X(n) n,\nenum {\n#include \"list.h\"\n};\n#undef X\n"
               "#ifdef DEBUG\n#define X(n) #n\nconst char* names =\n#include \"list.h\"\n;\n#endif\n");
  EXPECT_THAT(sanitize({"-o", "out"}), exits(1, HasSubstr("[-Wmangled-text]")));
}

TEST_F(KeptText, FreezesNothingThatTheFlagsMayChange) {
  const std::string macros =
      "#define STR(a) #a\n#define XSTR(a) STR(a)\n#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n";
  for (const char* before : {"", "int a[STEP];", "int f(int n) { return n * STEP; }", "static STEP x;"}) {
    folder.write("src/m.cpp", concat(macros, before, "const char* s = XSTR(Δt = STEP);\n"));
    EXPECT_THAT(sanitize({"-o", "out"}), exits(1, HasSubstr("[-Wmangled-text]"))) << before;
  }
  folder.write("src/m.cpp",
               "#define S(...) #__VA_OPT__(__VA_ARGS__)\n#ifdef DEBUG\nconst char* s = S(θ);\n#endif\n");
  EXPECT_THAT(sanitize({"-o", "out"}), exits(1, HasSubstr("[-Wmangled-text]")));
  expect_same_output(macros + "const int STEP = 2; enum { FIRST, NEXT }; float* OUT;",
                     "puts(XSTR(θ = STEP + FIRST + NEXT + OUT));");
  expect_same_output(
      macros + "enum { size_DEBUG, size_1 };\n#define SHOW(x) printf(\"%s %d\", #x, CAT(size_, DEBUG))",
      "SHOW(θ);");
  expect_same_output("#define SHOW(x) printf(\"%s %ld\", #x, __cplusplus)", "SHOW(θ);");
  EXPECT_EQ(output_of("out", "-std=c++11"), "θ 201103");
}

TEST_F(KeptText, IsRefusedForAMacroThatIsPopped) {
  folder.write(
      "src/m.cpp",
      "#ifdef NDEBUG\n#define SHOW(x)\n#else\n#define SHOW(x) #x\n#endif\n#pragma push_macro(\"SHOW\")\n"
      "#undef SHOW\n#pragma pop_macro(\"SHOW\")\nSHOW(θ);\n");
  EXPECT_THAT(sanitize({"-o", "out"}), exits(1, HasSubstr("[-Wmangled-text]")));
}

TEST_F(KeptText, IsRefusedForAMissingHeadersMacroBehindAnAliasOrAnother) {
  for (const char* code : {"#define LOG SHOW\nLOG(θ)\n", "BEGIN_NAMESPACE\nSHOW(θ)\n",
                           "#ifndef LOG\n#define LOG(x)\n#endif\nLOG(θ)\n"}) {
    folder.write("src/m.cpp", concat("#include \"elsewhere.h\"\n", code));
    EXPECT_THAT(sanitize({"-o", "out"}), exits(1, HasSubstr("[-Wunseen-macro]"))) << code;
  }
}

TEST_F(KeptText, IsNotRefusedForADefaultThatComesBeforeTheMissingHeader) {
  folder.write("src/m.cpp", "#ifndef LOG\n#define LOG(x)\n#endif\n#include \"elsewhere.h\"\nLOG(θ)\n");
  EXPECT_THAT(sanitize({"-o", "out"}), exits(0, Not(HasSubstr("[-Wunseen-macro]"))));
}

TEST_F(KeptText, IsRefusedWhereAMacroOpensAnotherCallAroundIt) {
  folder.write("src/m.cpp", "#define STR(x) #x\n#define OPEN STR(\n#ifdef DEBUG\nOPEN STR(θ));\n#endif\n");
  EXPECT_THAT(sanitize({"-o", "out"}).err, HasSubstr("[-Wmangled-text]"));
}

TEST_F(KeptText, IsRefusedAroundADirectiveHoweverItIsWritten) {
  for (const char* hash : {"#", "%:", "/* a */ #"}) {
    folder.write("src/m.cpp",
                 concat("#define STR(x) #x\nSTR(θ\n", hash, "ifdef A\n+ 1\n", hash, "endif\n);\n"));
    EXPECT_THAT(sanitize({"-o", "out"}).err, HasSubstr("[-Wmangled-text]")) << hash;
  }
}

constexpr const char* logging = R"(#ifdef DEBUG
#define LOG(x) printf("%d: %s = %d\n", __LINE__, #x, x)
#else
#define LOG(x) printf("%d\n", __LINE__)
#endif
)";

TEST_F(KeptText, OfAPlainCall) {
  expect_same_output("#define SHOW(x) printf(\"%s %d\", #x, x)", "SHOW(θ  + sizeof \"é\\n\");");
}

TEST_F(KeptText, OfAMacroThatTheFlagsChoose) { expect_same_output(logging, "LOG(θ);\nLOG(2 * θ); LOG(1);"); }

TEST_F(KeptText, OfSuchAMacroInAnotherFileOfTheTree) {
  folder.write("src/log.h", logging);
  expect_same_output("#include \"log.h\"", "LOG(θ);");
}

TEST_F(KeptText, OfACallInABranchThatTheFlagsChoose) {
  expect_same_output("#define ALL(...) puts(#__VA_ARGS__)", "#ifdef DEBUG\nALL(θ, \"a\\\"\",b);\n#endif");
}

TEST_F(KeptText, AssertIsExempt) {
  folder.write("src/m.cpp", "#include <cassert>\nint main() { int θ = 1; assert(θ); }");
  ASSERT_THAT(sanitize(), succeeds());
  EXPECT_THAT(folder.read("out/m.cpp"), HasSubstr("assert(_u03B8)"));
}

TEST_F(Tree, AMacroThatOnlyTheCommandLineCanDefineIsRefused) {
  folder.write("src/m.cpp", "#ifndef ⟦ΔT\n#define ΔT 1\n#endif\n");
  EXPECT_THAT(sanitize(), exits(1, AllOf(HasSubstr(marks().back() + ": error: "), HasSubstr("-D_u0394T"))));
  EXPECT_THAT(sanitize({"-o", "out", "-Wno-error=mangled-macro"}), exits(0));
  folder.write("src/m.cpp", "#ifndef ΔT\n#define ΔT 1\n#endif\n#undef ΔT\n");
  EXPECT_THAT(sanitize(), exits(1, HasSubstr("-D_u0394T")));
  folder.write("src/m.cpp", "#ifndef ΔT_H\n#define ΔT_H\nint a;\n#endif\n");
  EXPECT_THAT(sanitize(), succeeds());
}

TEST_F(Tree, AMacroThatTheCommandLineDefinesIsRefusedThoughAFileMayToo) {
  folder.write("src/fast.h", "#ifdef FAST\n#define θ 1\n#endif\n");
  for (const std::string text :
       {"#ifdef FAST\n#define θ 1\n#endif\n#ifdef ⟦θ\n#endif\n", "#include \"fast.h\"\n#if ⟦θ\n#endif\n",
        "#ifdef ⟦θ\n#endif\n#define θ 1\n"}) {
    folder.write("src/m.cpp", text);
    EXPECT_THAT(sanitize({"-o", "out", "-Dθ"}),
                exits(1, AllOf(HasSubstr(marks().back() + ": error: -D gives 'θ'"), HasSubstr("-D_u03B8"))));
    EXPECT_THAT(sanitize({"-o", "out", "-Dθ", "-Wno-error=mangled-macro"}), exits(0));
    EXPECT_THAT(sanitize({"-o", "out", "-Uθ"}), succeeds());
  }
}

TEST_F(Tree, AnotherProgramsDefinitionDoesNotSettleAMacro) {
  folder.write("src/common.h", "int f();\n");
  folder.write("src/step.h", "#define ΔT 2\n");
  folder.write("src/other.cpp", "#include \"common.h\"\n#include \"step.h\"\n#define ΔX 2\n");
  for (const std::string name : {"ΔT", "ΔX"}) {
    folder.write("src/m.cpp", concat("#include \"common.h\"\n#ifdef ⟦", name, "\n#endif\n"));
    EXPECT_THAT(sanitize(), exits(1, HasSubstr(marks().back() + ": error: only -D can define")));
  }
}

TEST_F(Tree, AMacroIsSettledByAHeaderAnIncluderOrAnEarlierInclude) {
  folder.write("src/step.h", "#define ΔT 2\n#define SIZE (α + β)\n");
  folder.write("src/uses.h", "#if ΔT && ΔX\n#endif\n#define BOTH (α + β)\n#if BOTH\n#endif\n");
  folder.write("src/m.cpp",
               "#define ΔX 1\n#define α 1\n#define β 1\n#include \"step.h\"\n#include \"uses.h\"\n"
               "#if ΔT && SIZE\n#endif\n");
  EXPECT_THAT(sanitize(), succeeds());
}

}  // namespace
}  // namespace glyphcc::test
