// Whole programs keep their meaning, whatever their names, encoding or compiler.
#include <filesystem>
#include <map>

#include "compilers/toolkit.h"
#include "kit/kit.h"
#include "os/paths.h"
#include "source/normalize.h"

namespace glyphcc::test {
namespace {

const char* const record = "typedef struct { float θmax; } stPath;\n";
const char* const local = "__device__ float limit(stPath* path) { float θmax = 1; return θmax; }\n";
const char* const member = "__global__ void reset(stPath* path) { path->θmax = 1; }\n";

TEST(LocalBeforeMember, FailsAsCharacterNamesOnNvrtc12) {
  const Folder folder;
  folder.write("bad.cu", concat(record, local, member));
  folder.write("good.cu", concat(record, member, local));
  const auto with_ucns = [&](const char* file) {
    return folder.glyphcc({"compile", file, "--style=ucn", "--nvrtc", GLYPHCC_TEST_OLD_NVRTC});
  };
  EXPECT_THAT(with_ucns("bad.cu"),
              exits(1, AllOf(HasSubstr("has no member \"θmax\""), HasSubstr("[-Wucn-unsafe]"))));
  EXPECT_THAT(with_ucns("good.cu"), exits(0));
}

TEST(LocalBeforeMember, CompilesInBothOrdersOnEachNvrtc) {
  for (const char* nvrtc : {"", GLYPHCC_TEST_OLD_NVRTC}) {
    for (const std::string& source : {concat(record, local, member), concat(record, member, local)}) {
      EXPECT_THAT(compile(source, {concat("--nvrtc=", nvrtc)}), HasSubstr(".entry _Z5reset"));
    }
  }
}

TEST(RealCode, RenamedLibcudacxxGivesTheSameMachineCode) {
  const Toolkit toolkit = *find_toolkit({});
  const std::string original = toolkit.include_dirs.back();
  const std::map<std::string_view, std::string> renames = {
      {"_Tp", "Τύπος"},      {"_Up", "型"},      {"__lhs", "икс"}, {"__rhs", "ψ"},
      {"__first", "первый"}, {"__last", "最後"}, {"_Args", "引数"}};
  const Folder folder;
  size_t renamed = 0;
  for (const char* part : {"/cuda", "/nv"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(original + part)) {
      if (!entry.is_regular_file()) continue;
      const std::string text = *read_file(entry.path().string());
      Rewriter rewriter(text);
      for_each_name(text, [&](std::string_view name, SourceRange range) {
        const auto found = renames.find(name);
        if (found == renames.end()) return;
        rewriter.replace(range, found->second);
        ++renamed;
      });
      folder.write("copy/" + relative_path(entry.path().string(), original),
                   std::move(rewriter).finish().text);
    }
  }
  EXPECT_GT(renamed, 10'000U);
  folder.write("k.cu",
               kernel("cuda::std::array<cuda::std::complex<float>, 2> a{{{x[0], x[1]}, {x[2], x[3]}}};\n"
                      "auto t = cuda::std::make_tuple(a[0] * a[1], cuda::std::accumulate(x, x + 9, 0.f));\n"
                      "*x = cuda::std::norm(cuda::std::get<0>(t)) + cuda::std::get<1>(t);",
                      "#include <cuda/std/array>\n#include <cuda/std/complex>\n#include "
                      "<cuda/std/numeric>\n#include <cuda/std/tuple>\n"));
  ASSERT_THAT(folder.glyphcc(
                  {"compile", "k.cu", "-Icopy", "-arch=sm_80", "-o", "ours.cubin", "--keep", "kept", "-MD"}),
              succeeds());
  ASSERT_THAT(folder.run({GLYPHCC_TEST_BARE_NVRTC, toolkit.library, "k.cu", "bare.cubin", "-arch=sm_80",
                          "-I" + original, "-I" + toolkit.include_dirs.front()}),
              succeeds());
  EXPECT_THAT(folder.read("ours.d"), HasSubstr("copy/cuda/std/complex"));

  Folder tools;
  tools.environment = {"PATH=" + parent_path(GLYPHCC_TEST_CUOBJDUMP)};
  const auto machine_code = [&](const char* name) {
    return tools.run({GLYPHCC_TEST_CUOBJDUMP, "-sass", folder.path(name)}).out;
  };
  EXPECT_THAT(machine_code("bare.cubin"), HasSubstr("FFMA"));
  EXPECT_EQ(machine_code("ours.cubin"), machine_code("bare.cubin"));
}

struct Saving {
  const char* charset;
  const char* mark;
};

class EveryEncoding : public testing::TestWithParam<Saving> {};

TEST_P(EveryEncoding, GivesTheSamePtxAndDiagnostics) {
  // These characters are in each of the charsets. The second byte of 表 is a backslash in Shift-JIS.
  const std::string header =
      "#define Ω(a) \\\n  ((a) + 1)  // 表\n__device__ float 角度(float α) { return Ω(α); }\n";
  const std::string samples[] = {
      kernel("float θ = 角度(*x), ω; // 表\n*x = θ; printf(R\"(表\n)\" \"表\"); assert(θ > 0);",
             "#include \"h.h\"\n"),
      kernel("\t/* 表 */ float θ = 1; *x = 角度(θ) + φ;", "#include \"h.h\"\n"), kernel("float θ = 1；")};
  const auto [charset, mark] = GetParam();
  for (const std::string& sample : samples) {
    const auto result = [&](const auto& save, const Strings& options) {
      const Folder folder;
      folder.write("k.cu", save(sample));
      folder.write("h.h", save(header));
      Strings arguments = {"compile", "k.cu", "-o", "-"};
      extend(arguments, options);
      const Finished finished = folder.glyphcc(arguments);
      return finished.err + finished.out;
    };
    const std::string clean = result([](const std::string& text) { return text; }, {});
    ASSERT_THAT(clean, HasSubstr("k.cu:"));
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
      const auto save = [&](const std::string& text) {
        return encode(mark + replace_all(trim(text), "\n", line_end), charset);
      };
      EXPECT_EQ(result(save, *mark != '\0' ? Strings{} : Strings{"--input-charset", charset}), clean);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Files, EveryEncoding,
                         testing::Values(Saving{"UTF-8", ""}, Saving{"UTF-8", "\uFEFF"},
                                         Saving{"UTF-16LE", "\uFEFF"}, Saving{"UTF-16BE", "\uFEFF"},
                                         Saving{"UTF-32LE", "\uFEFF"}, Saving{"UTF-32BE", "\uFEFF"},
                                         Saving{"UTF-16LE", ""}, Saving{"cp932", ""}, Saving{"EUC-JP", ""},
                                         Saving{"ISO-2022-JP", ""}, Saving{"gbk", ""}, Saving{"Big5", ""},
                                         Saving{"windows-949", ""}),
                         [](const auto& one) {
                           return replace_all(one.param.charset, "-", "_") +
                                  (*one.param.mark != '\0' ? "_marked" : "");
                         });

TEST(Encodings, AHiddenLineEndIsAnErrorAndOtherBytesInCommentsAreNot) {
  EXPECT_THAT(check(kernel("// \x8C\x8B⟦\x95\x5C\n*x = 1;")),
              ElementsAre(ErrorAtMark(HasSubstr("--input-charset"))));
  EXPECT_THAT(check(kernel("/* \x95\x5C\n */ *x = 1; // \xFF\x95\x5C \x8C")), IsEmpty());
  EXPECT_THAT(check(kernel("printf(\"gr⟦\xF6\xDF\"); printf(\"\xE9\");")),
              ElementsAre(ErrorAtMark(HasSubstr("0xF6"))));
}

TEST(Encodings, EachHeaderMayHaveItsOwnInAnyLocale) {
  Folder folder;
  folder.write(".glyphcc.yaml", "charset: latin1\nfiles:\n  - match: 日本/*.h\n    charset: cp932\n");
  folder.write("日本/a.h", encode("constexpr int 表 = 1;", "cp932"));
  folder.write("b.h", encode("\uFEFFconstexpr int θ = 表;", "UTF-16LE"));
  folder.write("c.h", encode("constexpr int größe = 1;", "latin1"));
  folder.write(
      "k.cu",
      "\uFEFF#include \"日本/a.h\"\n#include \"b.h\"\n#include \"c.h\"\nstatic_assert(θ == größe, \"\");");
  for (const char* locale : {"LC_ALL=C", "LC_ALL=tr_TR.ISO-8859-9"}) {
    folder.environment = {locale};
    EXPECT_THAT(folder.check({"k.cu", "--no-cache"}), IsEmpty());
  }
}

}  // namespace
}  // namespace glyphcc::test
