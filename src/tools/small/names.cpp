// `glyphcc mangle` and `glyphcc demangle`.
#include <iostream>

#include <glyphcc/names.h>

#include "cli/command.h"

namespace glyphcc::cli {
namespace {

/// Converts each name on the command line, or each line of standard input as it comes.
template <class Convert>
int convert_all(const Arguments& arguments, Convert convert) {
  int status = 0;
  const auto one = [&](const std::string& text, std::string_view end) {
    const Result<std::string> converted = convert(text);
    if (converted) return print(concat(*converted, end));
    status = fail(converted.error());
  };
  for (const std::string& name : arguments.values(Option::input)) one(name, "\n");
  if (arguments.has(Option::input)) return status;
  std::ios::sync_with_stdio(false);
  for (std::string line; !output_has_failed() && std::getline(std::cin, line);)
    one(line, std::cin.eof() ? "" : "\n");
  return status;
}

int run_mangle(const Arguments& arguments) {
  const auto flags = overlaid({}, arguments);
  if (!flags) return fail(flags.error());
  return convert_all(arguments, [&](const std::string& name) { return mangle(name, flags->style); });
}

int run_demangle(const Arguments& arguments) {
  return convert_all(arguments, [](const std::string& text) { return demangle(text); });
}

}  // namespace

constexpr CommandInfo mangle_command{"mangle",
                                     "[NAME...]",
                                     "Print the ASCII spelling of names",
                                     R"(With no name, it filters standard input.

example:
  glyphcc mangle θmax          prints _u03B8max
)",
                                     group::style,
                                     run_mangle};

constexpr CommandInfo demangle_command{"demangle",
                                       "[NAME...]",
                                       "Print mangled names and linker symbols as they were written",
                                       R"(With no name, it filters standard input.

example:
  glyphcc demangle _u03B8max   prints θmax
  cuobjdump -sass k.cubin | glyphcc demangle
)",
                                       0,
                                       run_demangle};

}  // namespace glyphcc::cli
