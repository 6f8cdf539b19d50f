// A wrapped build gives the bytes of a bare one.
//
// Where `wrap` becomes the compiler, that holds with the symbols and the debug information. Where it takes
// two steps, a name is meant to differ. Both are then stripped, which leaves every byte of code, data and
// relocation to compare.
#include <filesystem>

#include "properties/property.h"
#include "wrap/wrapping.h"

namespace glyphcc::test {
namespace {

/// Any unit takes both steps behind `wrap` with this, for GCC: it reads the pragma otherwise. The bare GCC
/// passes over it.
constexpr std::string_view two_steps = "_Pragma(\"push_macro(\\\"ζ\\\")\") enum { ζ_two_steps };\n";
constexpr std::string_view printing = "extern \"C\" int printf(const char*, ...);\n";

enum class Product { program, library };

struct Way {
  const char* name;
  const char* compiler;
  std::string_view marker;  ///< Text that makes a unit go this way.
  bool is_stripped = false;
};

void PrintTo(const Way& way, std::ostream* out) { *out << way.name; }

class Differential : public testing::TestWithParam<Way> {
 protected:
  [[nodiscard]] bool is_gcc() const { return GetParam().compiler == std::string_view("g++"); }

  /// Nothing if the bare compiler refuses `arguments`; else how the wrapped build differs, if it does.
  Complaint difference(const Strings& arguments, Product product = Product::program) {
    Strings words = {GetParam().compiler,
                     "-w",
                     is_stripped ? "-s" : "-g",
                     "-Wl,--build-id=none",
                     "-Wl,--as-needed",
                     "-o",
                     "built"};
    if (product == Product::library) extend(words, {"-shared", "-fPIC", "-fvisibility=hidden"});
    extend(words, arguments);
    const auto output = [&] { return product == Product::program ? folder.run({"./built"}).out : ""; };
    if (folder.run(words).ending.status != 0) return std::nullopt;
    const std::string code = folder.read("built");
    printed = output();
    std::filesystem::remove(folder.path("built"));
    wrapped = wrap(folder, words);
    if (wrapped.ending.status != 0) return "wrap fails:\n" + wrapped.err;
    if (const std::string now = output(); now != printed)
      return concat("it prints\n", now, "\nand not\n", printed);
    return folder.read("built") == code ? "" : "the code differs";
  }

  /// What a program prints, which must be the same both ways.
  std::string output_of(std::string_view before, std::string_view body, Strings options = {},
                        const std::string& name = "a.cpp") {
    folder.write(name, concat(printing, before, '\n', GetParam().marker, "int main() {\n", body, "\n}\n"));
    options.push_back(name);
    EXPECT_EQ(difference(options), Complaint(""));
    return printed;
  }

  bool is_stripped = GetParam().is_stripped;
  Folder folder;
  std::string printed;
  Finished wrapped;
};

INSTANTIATE_TEST_SUITE_P(Compilers, Differential,
                         testing::Values(Way{"gcc", "g++", "enum { ζ };\n"},
                                         Way{"gcc_in_two_steps", "g++", two_steps, true},
                                         Way{"clang", GLYPHCC_TEST_CLANG, "enum { ∇ζ };\n"},
                                         Way{"clang_with_copies", GLYPHCC_TEST_CLANG,
                                             "enum { marker_e\u0301 };  // glyphcc-ignore(non-nfc)\n", true}),
                         [](const auto& info) { return info.param.name; });

std::string random_pragma(Choices& choices, const std::string& text) {
  switch (choices.below(4)) {
    case 0: return "#pragma " + text;
    case 1: return concat("_Pragma(\"", replace_all(text, "\"", "\\\""), "\")");
    case 2: return concat("# pragma \\\n ", text, " // θ");
    default: return contains(text, "_macro") ? "#pragma " + text : concat("PRAGMA(", text, ')');
  }
}

/// Lines of `main` in which the preprocessor and the compiler proper both have a part.
std::string random_statement(Choices& choices, bool for_gcc) {
  const std::string macro = choices.among({"N", "Δ", "N1"});
  const std::string value = choices.among({macro, macro, "ALIAS", "JOIN(N, 1)", "SAME(Δ)", "2"});
  switch (choices.below(8)) {
    case 0:
      return concat(
          random_pragma(choices, concat("pack(push, ", value, ')')),
          "\n{ struct S { char c; double ρ; }; printf(\"%zu\\n\", sizeof(S)); }\n#pragma pack(pop)");
    case 1: {
      const std::string hint = choices.among({"unroll(", "clang loop unroll_count(", "omp simd safelen(",
                                              for_gcc ? "omp simd simdlen(" : "GCC unroll("});
      return concat(random_pragma(choices, hint + value + ')'),
                    "\nfor (int ι = 0; ι < 16; ++ι) sink = sink + ι;");
    }
    case 2: return concat("#undef ", macro, "\n#define ", macro, ' ', choices.among({"1", "2", "4", "8"}));
    case 3: return random_pragma(choices, concat("push_macro(\"", for_gcc ? "N" : macro, "\")"));
    case 4: return random_pragma(choices, concat("pop_macro(\"", for_gcc ? "N" : macro, "\")"));
    case 5: {
      const std::string text = random_string(choices, "");
      return concat("show(", text, " \"?\\\n?", choices.among({"/n", "=", "!", "("}), "\");");
    }
    case 6: return "show(R\"(\n#define N 16\n#pragma pack(N)\n# 1 \"b.h\" 1\n?\?=)\");";
    default: return R"(printf("%s %s %d %d\n", __FILE__, __builtin_FILE(), __LINE__, __builtin_LINE());)";
  }
}

TEST_P(Differential, GeneratedPrograms) {
  for_all(12, [&](const Genes& genes) -> Complaint {
    std::string text = concat(printing, GetParam().marker, R"(#define N 2
#define Δ 4
#define N1 1
#define ALIAS N
#define SAME(x) x
#define JOIN(a, b) a##b
#define PRAGMA(x) _Pragma(#x)
template <int size> void show(const char (&text)[size]) { for (char c : text) printf("%d ", c); }
volatile int sink;
int main() {
)");
    for (const std::vector<uint8_t>& bytes : genes) {
      Choices choices(bytes);
      for (int count = 0; count < 4; ++count) text += random_statement(choices, is_gcc()) + '\n';
    }
    Choices choices(genes.back());
    const std::string name = choices.among({"src/a.cpp", "src/θ b.cpp", "src/caf\xE9.cpp", "src/a?\?-.cpp"});
    const Strings arguments = {
        "-O1", "-fopenmp-simd", choices.among({"-std=c++14", "-std=gnu++17"}),
        choices.among({"-pipe", "-ffile-prefix-map=src=/top", "-fmacro-prefix-map=s=ss"}), name};
    folder.write(name, text + "}\n");
    const Complaint complaint = difference(arguments);
    return complaint && !complaint->empty() ? concat(*complaint, '\n', join(arguments, " "), '\n', text)
                                            : complaint;
  });
}

TEST_P(Differential, GeneratedStrings) {
  for_all(8, [&](const Genes& genes) -> Complaint {
    const Program program = random_kernel(genes);
    for (const NamedText& file : program.files) folder.write(file.name, file.text);
    const Complaint complaint =
        difference({"-D__global__=", program.trigraphs ? "-std=c++14" : "-std=c++17", "-x", "c++", "k.cu"},
                   Product::library);
    return complaint && !complaint->empty() ? concat(*complaint, '\n', program.shown()) : complaint;
  });
}

TEST_P(Differential, TheCorpus) {
  folder.write("cuda.h",
               concat("#define __global__\n#define __device__\n#define __host__\n#define __constant__\n"
                      "#define __shared__ static\nstatic struct { unsigned x; } threadIdx;\n",
                      GetParam().marker));
  size_t compared = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(GLYPHCC_TEST_SOURCE_DIR "/testdata")) {
    const std::string path = entry.path().string();
    const std::string text = extension(path) == ".cu" ? *read_file(path) : "";
    // These are meant to be refused, or to be read otherwise than a bare compiler does.
    if (text.empty() || contains(text, "expected-error") || contains(text, "--input-charset")) continue;
    // These are read from copies, whose columns and checksums are in the debug information.
    is_stripped = GetParam().is_stripped ||
                  is_listed(file_name(path), "decomposed.cu five_spellings.cu no_break_space.cu");
    const Complaint complaint = difference({"-include", "cuda.h", "-x", "c++", path}, Product::library);
    EXPECT_EQ(complaint.value_or(""), "") << path;
    compared += complaint ? 1 : 0;
  }
  EXPECT_GE(compared, 20U);
}

TEST_P(Differential, MacrosInPragmas) {
  const std::string layout = "struct S { char c; double ρ; };\n#pragma pack(pop)";
  const std::string print_size = "printf(\"%zu\", sizeof(S));";
  const std::string packed = is_gcc() ? "16" : "9";  // GCC does not expand them there.
  EXPECT_EQ(output_of("#pragma pack(push, PACKING)\n" + layout, print_size, {"-DPACKING=1"}), packed);
  EXPECT_EQ(output_of("#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#define N 4\n#if 0\n#pragma "
                      "push_macro(\"N\")\n#endif\n#pragma pop_macro(\"N\")\n#pragma pack(push, N)\n" +
                          layout,
                      print_size),
            packed);
  EXPECT_EQ(output_of("#define TO second\n#pragma redefine_extname first TO\nextern \"C\" int first();\n"
                      "extern \"C\" int second() { return 2; }\n#undef TO\nint TO = 1;",
                      "printf(\"%d %d %d\", first(), TO, __builtin_LINE());"),
            "2 1 10");
}

TEST_P(Differential, AMacroIsExpandedOnlyOnce) {
  EXPECT_EQ(
      output_of("#undef linux\nconstexpr int linux = 3, n = 1;\n#define n (n + 1)\nvolatile int sink;",
                "#pragma omp simd simdlen(n)\nfor (int i = 0; i < 64; ++i) sink = i;\n"
                "#pragma unroll n\nfor (int i = 0; i < 64; ++i) sink = i;\nprintf(\"%d %d\", linux, n);",
                {"-O1", "-fopenmp-simd"}),
      "3 2");
}

TEST_P(Differential, ATrigraphThatASpliceMakes) {
  EXPECT_EQ(output_of({}, "printf(\"?\\\n?/n ?\?= %s\", R\"(?\?=)\");", {"-std=c++14"}), "?\?/n # ?\?=");
}

TEST_P(Differential, OptionsThatOnlyShapeThePreprocessorsOutput) {
  EXPECT_EQ(output_of("\n\n\n", "printf(\"%d %s\", __builtin_LINE(), __builtin_FILE());", {"-P", "-dM"}),
            "8 a.cpp");
}

TEST_P(Differential, PrefixMaps) {
  const std::string body = R"(printf("%s %s", __FILE__, __builtin_FILE());)";
  const std::string_view before = GetParam().marker;
  EXPECT_EQ(output_of({}, body, {"-ffile-prefix-map=" + folder.path() + "=/top"}, "../project/a.cpp"),
            "../project/a.cpp ../project/a.cpp");
  for (const std::string& from : {folder.path(), std::string("/"), std::string("/pro"), std::string()})
    EXPECT_EQ(difference({"-ffile-prefix-map=" + from + "=/top", folder.path("a.cpp")}), Complaint(""))
        << from;
  for (const std::string option : {"-ffile-prefix-map=", "-fdebug-prefix-map="}) {
    folder.write("a.cpp", concat(before, "const char* θ() { return ",
                                 option[2] == 'f' ? "__builtin_FILE()" : "nullptr", "; }\n"));
    ASSERT_THAT(wrap(folder, {GetParam().compiler, "-g", option + folder.path() + "=/top", "-c",
                              folder.path("a.cpp")}),
                succeeds());
    EXPECT_THAT(folder.read("a.o"), AllOf(HasSubstr("/top"), Not(HasSubstr("glyphcc-"))));
  }
}

TEST_P(Differential, FileNamesThatAreNotUtf8) {
  folder.write("d\xE9/h.h", "const char* const η = __FILE__;\n");
  EXPECT_EQ(output_of("#include <h.h>", R"(printf("%s %s %s", η, __FILE__, __builtin_FILE());)", {"-Id\xE9"},
                      "\xFF.cpp"),
            "d\xE9/h.h \xFF.cpp \xFF.cpp");
  folder.write("\xFF.cpp", "#ifndef A\nconst char* θ = \"\xE9\";\n#endif\n");
  EXPECT_THAT(wrap(folder, {GetParam().compiler, "-c", "\xFF.cpp"}), exits(1, HasSubstr("invalid-encoding")));
}

TEST_P(Differential, NamesThatTheProgramCanSee) {
  EXPECT_EQ(
      output_of(
          "#include <typeinfo>\nstruct Ω {};\ntemplate <class T> const char* Δ() { return "
          "__PRETTY_FUNCTION__; }\n"
          "const char* 体积() { return __func__; }\nint θ = 1, _u03B8 = 2;",
          R"(printf("%s %s %d %d", 体积(), typeid(Ω).name(), θ + _u03B8, !__builtin_strstr(Δ<Ω>(), "_u"));)"),
      "体积 2Ω 3 1");
}

TEST(Charsets, AWrappedGccKeepsTheCharactersOfIconv) {
  const Folder folder;
  folder.write("plain.cpp", "int plain;\n");
  for (const auto& [charset, bytes] : {std::pair{"shift_jis", "\x81\x60\x81\x7C\x81\x61\x81\x91"},
                                       {"euc-jp", "\xA1\xC1\xA1\xDD\xA1\xBD\xA1\xC0"},
                                       {"cp932", "\x81\x60\x95\x5C"},
                                       {"big5", "\xA1\x45\xA1\xC2"},
                                       {"cp1258", "a\xEC"}}) {
    folder.write("a.cpp", concat(printing, "int main() { printf(\"", bytes, "\"); }\n"));
    const Strings words = {"g++", concat("-finput-charset=", charset), "a.cpp", "plain.cpp"};
    ASSERT_THAT(folder.run(words), succeeds());
    const std::string expected = folder.run({"./a.out"}).out;
    ASSERT_THAT(wrap(folder, words), succeeds());
    EXPECT_EQ(folder.run({"./a.out"}).out, expected) << charset;
  }
}

TEST(Charsets, SanitizeKeepsTheCharactersOfIcu) {
  const Folder folder;
  folder.write("k.cu", "auto wave = U\"\x81\x60\";\n");
  EXPECT_THAT(folder.glyphcc({"sanitize", "--input-charset=shift_jis", "k.cu"}).out, HasSubstr("\\uFF5E"));
}

}  // namespace
}  // namespace glyphcc::test
