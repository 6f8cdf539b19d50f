// The properties that go through the real nvcc, GCC and Clang.
#include <algorithm>

#include "kit/kit.h"
#include "properties/oracle.h"
#include "properties/property.h"

namespace glyphcc::test {
namespace {

/// A statement of the kind that moves columns. `is_legacy` keeps it within what Shift-JIS and GBK have.
std::string filler(Choices& choices, int number, bool is_legacy, bool is_ascii_code) {
  const std::string name = concat(is_ascii_code ? "v"
                                  : is_legacy   ? choices.among({"密度", "θ", "v"})
                                                : random_name(choices),
                                  'n', number);
  const std::string text = is_legacy ? choices.among({"Частота ядра", "表示", "a\tb"})
                                     : choices.among({"Частота", "密度😀", "e\u0301", "\\\"é\\\\"});
  const std::string literal = choices.among({"\"%\"", "u8\"%\"", "L\"%\"", "U\"%\" \"%\"", "R\"(%)\"", "L'Ж'",
                                             "TEXT", "STR(x + y)", "__LINE__", "TWICE(\"%\")"});
  return concat("int ", name, choices.among({" ", "   ", "\t"}), "= sizeof(", replace_all(literal, "%", text),
                "); f(", name, ");",
                choices.among({" ", "\t", "    ", "\n", "\n\t", " /* 表示 */ ", "// 表示\n"}));
}

/// `compiler` is the start of a command. The fault is reported by `check`, and behind `wrap`.
Complaint plant_fault(const Genes& genes, const Strings& compiler, const std::string& file) {
  Choices first(genes.front());
  const std::string charset = first.among({"UTF-8", "UTF-8", "shift_jis", "GBK", "UTF-16LE"});
  const bool is_legacy = !charset.starts_with("UTF");
  const bool is_ascii_code = first.one_in(2);
  std::string text =
      "#define TEXT \"Частота\"\n#define STR(a) #a\n#define TWICE(a) a a\n"
      "struct P { int a; };\nvoid f(...);\nvoid g(P p) {\n";
  int count = 0;
  for (const auto& bytes : genes) {
    Choices choices(bytes);
    text += filler(choices, ++count, is_legacy, is_ascii_code);
  }
  text += first.among({"f(\"ядра\", p.", "f(TEXT,\t", "f(L'Ж', 1 + ", "f(\"密度\" /* 表示 */, p.a, p."});
  const size_t line = std::ranges::count(text, '\n') + 1;
  const size_t column = text.size() - text.rfind('\n');
  text += concat(is_ascii_code ? "missing" : "ζ", first.among({");", ", \"表示\", TEXT);"}), "\n}\n");
  if (!read_with_clang({{file, text}}, false).error.empty()) return std::nullopt;

  const Folder folder;
  const bool is_marked = charset == "UTF-16LE" || (charset == "UTF-8" && first.one_in(2));
  const std::string saved =
      (is_marked ? "\uFEFF" : "") + replace_all(text, "\n", first.among({"\n", "\r\n"}));
  if (!write_file(folder.path(file), encode(saved, charset.c_str())))
    return "the source could not be written";
  if (is_legacy) folder.write(".glyphcc.yaml", concat("charset: ", charset, '\n'));
  Strings command = compiler;
  command.push_back(file);
  folder.write("compile_commands.json", concat(R"([{"directory": ".", "file": ")", file, R"(", "command": ")",
                                               join(command, " "), "\"}]"));
  const Strings bare = command;
  command.insert(command.begin(), "wrap");
  const std::string wanted = concat(file, ':', line, ':', column, ": error: ");
  for (const Strings& words : {Strings{"check", file}, command}) {
    const std::string said = folder.glyphcc(words).err;
    // Where it can, `wrap` becomes the compiler, which counts columns in its own way.
    if (words == command && !said.empty() && said == folder.run(bare).err) continue;
    const size_t at = said.find(wanted);
    if (at == std::string::npos ||
        contains(said.substr(0, at) + said.substr(at + wanted.size()), ": error: "))
      return concat("expected only ", wanted, "from ", words.front(), " in ", charset, ":\n", text, said);
  }
  return "";
}

TEST(Drivers, APlantedFaultIsReportedAtItsPlaceByNvcc) {
  for_all(15, [](const Genes& genes) { return plant_fault(genes, {GLYPHCC_TEST_NVCC, "-ptx"}, "k.cu"); });
}

TEST(Drivers, APlantedFaultIsReportedAtItsPlaceByGcc) {
  for_all(40, [](const Genes& genes) { return plant_fault(genes, {"g++", "-c"}, "k.cpp"); });
}

TEST(Drivers, APlantedFaultIsReportedAtItsPlaceByClang) {
  for_all(40, [](const Genes& genes) { return plant_fault(genes, {GLYPHCC_TEST_CLANG, "-c"}, "k.cpp"); });
}

}  // namespace
}  // namespace glyphcc::test
