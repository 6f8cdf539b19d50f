#include "tools/verify/verify.h"

#include "base/catalogue.h"
#include "kit/kit.h"
#include "options/sources.h"

namespace glyphcc::test {
namespace {

Finished verify(const std::string& text, Strings options = {}) {
  const Folder folder;
  folder.write("k.cu", text);
  options.insert(options.begin(), {"verify", "k.cu"});
  return folder.glyphcc(options);
}

/// For the many cases in which the compiler has no part.
Finished verify_alone(const std::string& text) { return verify(text, {"--backend=none"}); }

TEST(Verify, TakesEachFormOfAnExpectation) {
  for (const char* text : {
           "a − b  // expected-error {{MINUS}}",
           "a − b  /* expected-error@:3{{[-Wlookalike-character]}} */",
           "// expected-error@+1:3 {{MINUS}}\na − b",
           "a − b\n// expected-error@-1 {{MINUS}}",
           "a − b\n\n// expected-error@1:3 {{MINUS}}",
           "a − b  // #here\n// expected-error@#here:3 {{MINUS}}",
           "a − b\n// expected-error@* {{MINUS}}",
           "a − b\n// expected-error@*:* {{MINUS}}",
           "a − b\n// expected-error@k.cu:1:3 {{MINUS}}",
           "a − b − c  // expected-error 2 {{MINUS}}",
           "a − b − c  // expected-error + {{MINUS}} expected-warning 0-1 {{x}}",
           "a − b  // expected-error-re {{U+{{[0-9]{4}}} MINUS}}",
           "a − b  // expected-error {{{MINUS}}}",
           "a − b × c  // expected-error {{SIGN}} \\\n expected-error {{MINUS}}",
           "a − b  // expected-error(none || nvrtc > 9) {{MINUS}} expected-error(nvcc) {{x}}",
           "#ifdef X\n// expected-error {{x}}\n#endif\n// expected-no-diagnostics",
           "\"// expected-error {{x}}\"  // The expected-value is 1: expected-no-diagnostics",
       }) {
    EXPECT_THAT(verify_alone(text), succeeds()) << text;
  }
}

TEST(Verify, FailsWhatDiffersOrIsMalformed) {
  const std::pair<const char*, const char*> cases[] = {
      {"a − b  // expected-error@:4 {{MINUS}}", "k.cu:1:3: note: the actual error: U+2212"},
      {"a − b  // expected-warning {{MINUS}}", "expected warning {{MINUS}} at line 1, but it is not there"},
      {"a − b  // expected-error 2 {{MINUS}}", "2 times, but it is there 1 time"},
      {"a − b − c  // expected-error {{MINUS}}", "k.cu:1:9: error: unexpected error: U+2212"},
      {"int a;", "k.cu:1:1: error: this file expects nothing"},
      {"// expected-no-diagnostics expected-error 0+ {{x}}", "contradicts"},
      {"// expected-ptx 0 {{x}}", "no PTX was made"},
      {"\n // expected-eror {{x}}", "k.cu:2:5: error: unknown expectation 'expected-eror'"},
      {"// expected-error x", "the expected text is missing"},
      {"// expected-error {{x}", "no }} closes"},
      {"// expected-error@-1 {{x}}", "not a place"},
      {"// expected-error 3-2 {{x}}", "not a count"},
      {"// expected-error@#gone {{x}}", "no comment in this file has the marker"},
      {"// expected-error-re {{a{{(}}}}", "regular expression is not valid"},
      {"// verify-requires: nvrtc >= twelve", "not a condition"},
      {"// verify-flag: -DX", "unknown setting"},
      {"// verify-flags: --backend=fast", "k.cu:1:4: error: 'fast' is not a value"},
  };
  for (const auto& [text, said] : cases) EXPECT_THAT(verify_alone(text), exits(1, HasSubstr(said))) << text;
}

TEST(Verify, ExpectationsOnThePtxTakeTheUsersSpelling) {
  const std::string code = "extern \"C\" __global__ void θ(int* x) { *x = 1; }\n";
  EXPECT_THAT(verify(code + "// expected-ptx 1 {{.entry   θ(}} expected-ptx 0 {{.f64}}"), succeeds());
  EXPECT_THAT(
      verify(
          code +
          "// expected-ptx 1 {{.entry}}\n// verify-flags: -gencode arch=compute_75,code=[compute_75,sm_75]"),
      succeeds());
  EXPECT_THAT(verify(code + "// expected-ptx 0 {{st.global}}"), exits(1, HasSubstr("it is there 1 time")));
}

TEST(Verify, AHeaderHasExpectationsOfItsOwn) {
  const Folder folder;
  folder.write("k.cu", "#include \"a b/h.cuh\"\n// expected-error@a b/h.cuh:2 {{MULTIPLICATION}}");
  folder.write("a b/h.cuh", "a − b  // expected-error {{MINUS}}\na × b");
  EXPECT_THAT(folder.glyphcc({"verify", "."}), succeeds());
}

TEST(Verify, AnExpectationCountsInEachBranchThatTheCompilerTakes) {
  const auto unmet_under = [](const char* condition) {
    return verify(concat("// verify-flags: -arch=sm_80 -arch=sm_90\n// expected-ptx {{.version}}\n#if ",
                         condition, "\n// expected-error {{never said}}\n#endif\n"));
  };
  EXPECT_THAT(unmet_under("__CUDA_ARCH__ >= 900"), exits(1));
  EXPECT_THAT(unmet_under("__CUDACC_VER_BUILD__ > 0"), exits(1));
  EXPECT_THAT(unmet_under("__CUDA_ARCH__ < 800"), exits(0));
}

TEST(Verify, AMatrixSkipsWhatACompilerCannotDo) {
  const Finished run = verify("// verify-requires: nvrtc == 12.4\n// expected-no-diagnostics",
                              {"--nvrtc", GLYPHCC_TEST_OLD_NVRTC, "--nvrtc", GLYPHCC_TEST_CUDA_ROOT});
  EXPECT_THAT(run, succeeds());
  EXPECT_THAT(run.out, AllOf(HasSubstr("\nnvrtc 12.4  nvrtc "), HasSubstr("\npassed      skipped     k.cu\n"),
                             EndsWith("1 passed, 1 skipped\n")));
}

TEST(Verify, WhatIsMissingIsBadUsage) {
  const Folder folder;
  EXPECT_THAT(folder.glyphcc({"verify", "."}), exits(2, HasSubstr("no .cu or .cl file")));
  EXPECT_THAT(folder.glyphcc({"verify", "gone.cu"}), exits(2, HasSubstr("gone.cu")));
}

TEST(Verify, JunitIsXmlWhateverTheText) {
  const Folder folder;
  folder.write("a<&\">.cu", "// expected-error {{]]> \x01 \uFFFF \xFF}}");
  folder.write("b.cu", "// verify-requires: nvcc\n");
  folder.write("c.cu", "// expected-no-diagnostics");
  EXPECT_THAT(folder.glyphcc({"verify", ".", "--backend=none", "--junit", "r.xml"}), exits(1));
  EXPECT_EQ(
      folder
          .run({"python3", "-c",
                "import xml.etree.ElementTree as x\n"
                "for c in x.parse('r.xml').iter('testcase'): print(c.get('name'), *[e.tag for e in c])"})
          .out,
      "a<&\">.cu failure\nb.cu skipped\nc.cu\n");
}

/// The file after `--update`, which must then pass.
std::string updated(const std::string& text) {
  const Folder folder;
  folder.write("k.cu", text);
  EXPECT_THAT(folder.glyphcc({"verify", "k.cu", "--backend=none", "--update"}), succeeds());
  EXPECT_THAT(folder.glyphcc({"verify", "k.cu", "--backend=none"}), succeeds());
  return folder.read("k.cu");
}

const std::string minus =
    " {{U+2212 MINUS SIGN is not an operator; did you mean '-'? [-Wlookalike-character]}}";

TEST(Update, KeepsWhatHoldsAndMovesItsLine) {
  EXPECT_EQ(updated("// expected-error@+3 {{MULT}} expected-error(nvcc)@4 {{other}}\n"
                    "  a − b  // Stays. expected-warning {{stale}}\n"
                    "  a − b\n"
                    "c × d\n// expected-note {{stale}}\n"),
            "// expected-error@+5 {{MULT}} expected-error(nvcc)@6 {{other}}\n"
            "  // expected-error@+1:5" +
                minus +
                "\n  a − b  // Stays.\n"
                "  // expected-error@+1:5" +
                minus + "\n  a − b\nc × d\n");
}

TEST(Update, WritesNothingInsideAMacroOrALiteral) {
  EXPECT_EQ(updated("#define M \\\n a − b\n"), "// expected-error@+2:4" + minus + "\n#define M \\\n a − b\n");
  EXPECT_EQ(updated("R\"(\n)\" − b"), "// expected-error@+2:4" + minus + "\nR\"(\n)\" − b");
}

TEST(Update, WhatGoesNeitherJoinsLinesNorEndsAComment) {
  const std::string clean = "// expected-no-diagnostics\n";
  const std::pair<const char*, const char*> cases[] = {
      {"a;  // C:\\ expected-error {{x}}\nb;\n", "a;  // C:\\ //\nb;\n"},
      {"a;  // C:\\\f expected-error {{x}}\nb;\n", "a;  // C:\\\f //\nb;\n"},
      {"a;  /* 2 * expected-error {{x}}/ 3 */\n", "a;  /* 2 * / 3 */\n"},
      {"#define A \\ /* expected-note {{x}} */ // expected-error {{x}}\nb;\n", "#define A \\ /**/\nb;\n"},
  };
  for (const auto& [before, after] : cases) EXPECT_EQ(updated(before), clean + after);
}

TEST(Update, SaysSoWhenNothingIsLeft) {
  EXPECT_EQ(updated("// Trap.\nint a;  // expected-error {{x}}\n"),
            "// Trap.\n// expected-no-diagnostics\nint a;\n");
}

TEST(Update, KeepsTheEncodingAndTheLineEnds) {
  EXPECT_EQ(updated(encode("\uFEFF// expected-no-diagnostics\r\n密 − b\r\n", "UTF-16BE")),
            encode("\uFEFF// expected-error@+1:5" + minus + "\r\n密 − b\r\n", "UTF-16BE"));
}

TEST(Corpus, EveryDiagnosticHasAFileThatRaisesIt) {
  Project project({});
  const auto paths = find_sources(GLYPHCC_TEST_SOURCE_DIR "/testdata", project);
  ASSERT_TRUE(paths);
  Executor executor(Executor::Mode::in_process);
  for (const CheckInfo& check : catalogue()) {
    // Only `compile` raises this; see tests/cli/advice_test.cpp.
    if (check.check == Check::uninstantiated_kernel) continue;
    // Only `wrap` and a tree raise these; see tests/wrap/limits_test.cpp and tests/sanitize/whole_test.cpp.
    if (check.check == Check::wrap_limit || check.check == Check::unmangled_header) continue;
    // Only `exec` raises this; see tests/exec/results_test.py.
    if (check.check == Check::stand_in_header) continue;
    const auto raises = [&](const std::string& path) {
      if (!contains(*read_file(path), concat("[-W", check.name, ']'))) return false;
      const Verification result = verify_file(path, {}, executor);
      return result.verdict == Verification::Verdict::passed &&
             std::ranges::count(result.actual, check.name, &Diagnostic::name) != 0;
    };
    EXPECT_TRUE(std::ranges::any_of(*paths, raises))
        << "no file in testdata/ expects [-W" << check.name << "]";
  }
}

}  // namespace
}  // namespace glyphcc::test
