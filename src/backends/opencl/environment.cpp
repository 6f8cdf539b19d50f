#include "backends/opencl/environment.h"

#include <algorithm>

namespace glyphcc {
namespace {

constexpr std::string_view not_cxx = "#undef __cplusplus\n";

/// In the probe it is written in two pieces, so that an echoed line is not taken for an answer.
constexpr std::string_view marker = "glyphcc-macro ";
constexpr std::string_view last_name = "GLYPHCC_END";

/// The preprocessor's own words, which have no fixed value.
bool is_built_in(std::string_view name) {
  constexpr std::string_view starts[] = {"__has_",      "__is_",       "__FILE_",    "__LINE__",
                                         "__COUNTER__", "__DATE__",    "__TIME",     "__INCLUDE_LEVEL__",
                                         "__BASE_FILE", "__building_", "__MODULE__", "__VA_"};
  return name == "defined" || name == "_Pragma" ||
         std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

Environment opencl_environment() {
  return {.prelude =
              concat(not_cxx, "#define __OPENCL_VERSION__ 120\n#define __OPENCL_C_VERSION__ 120\n",
                     "#define CL_VERSION_1_0 100\n#define CL_VERSION_1_1 110\n#define CL_VERSION_1_2 120\n"),
          .trigraphs = true};
}

Strings opencl_options(const Flags& flags) {
  Strings options;
  if (flags.standard.starts_with("CL") || flags.standard.starts_with("cl"))
    options.push_back("-cl-std=CL" + flags.standard.substr(2));
  for (const std::string& word : flags.passed)
    options.push_back(word == "--use_fast_math" || word == "-use_fast_math" ? "-cl-fast-relaxed-math" : word);
  return options;
}

std::string opencl_preamble(const Assembly& assembly, const std::string& main_name) {
  std::string text = "#line 1 \"<command line>\"\n";
  for (const std::string& option : assembly.macro_options) {
    std::string macro = option.substr(2);
    if (const size_t equals = macro.find('='); equals != std::string::npos) macro[equals] = ' ';
    // The comment keeps a final backslash from joining the next line to this one.
    text += concat(option.starts_with("-U") ? "#undef " : "#define ", macro, "/**/\n");
  }
  for (const std::string& name : assembly.forced_includes) text += concat("#include \"", name, "\"\n");
  return concat(text, "#line 1 ", quote(main_name), '\n');
}

bool add_possible_macros(const Unit& unit, std::set<std::string>& names) {
  const size_t known = names.size();
  for (const File& file : unit.files) {
    for_each_name(file.text, [&](std::string_view name, SourceRange /*range*/) {
      const bool plain = std::ranges::all_of(name, [](char c) { return is_word(c) && c != '$'; });
      if (plain && !is_built_in(name)) names.emplace(name);
    });
  }
  return names.size() > known;
}

std::string macro_probe(const std::set<std::string>& names) {
  std::string text = "#define GLYPHCC_QUOTE(x) #x\n#define GLYPHCC_TEXT(x) GLYPHCC_QUOTE((x))\n";
  const auto tell = [](std::string_view name) {
    return concat("#pragma message(\"", marker.front(), "\" \"", marker.substr(1), name, " \" GLYPHCC_TEXT(",
                  name, "))\n");
  };
  for (const std::string& name : names) text += concat("#ifdef ", name, '\n', tell(name), "#endif\n");
  return concat(text, tell(last_name), "#error stop\n");
}

std::optional<std::string> read_macro_probe(std::string_view log, const Flags& flags) {
  std::string prelude(not_cxx);
  for (std::string_view line : split(log, '\n')) {
    line.remove_prefix(std::min(line.find(marker), line.size()));
    const size_t open = consume(line, marker) ? line.find(" (") : std::string_view::npos;
    if (open == std::string_view::npos) continue;
    const std::string_view name = line.substr(0, open);
    if (name == last_name) return prelude;
    const auto overrides = [&](const Macro& macro) {
      return macro.text.substr(0, macro.text.find_first_of("=(")) == name;
    };
    // A function-like macro expands to its own name, so it is defined and left to the compiler.
    if (std::ranges::none_of(flags.macros, overrides))
      prelude += concat("#define ", name, ' ', line.substr(open + 2, line.rfind(')') - open - 2), '\n');
  }
  return std::nullopt;
}

}  // namespace glyphcc
