// Turns the library's `Options` into the flags that the same words would give on a command line.
#include "api/library_options.h"

#include "options/dialects/dialects.h"
#include "pipeline/targets.h"

namespace glyphcc {

Result<ParsedOptions> parse_options(const Options& options, unsigned more_groups) {
  auto arguments = read_own_arguments(
      options.flags, group::flags | group::compile_only | group::naming | group::parallel | more_groups);
  if (!arguments) return arguments.error();
  using enum Option;
  for (const Argument& argument : arguments->all) {
    if (argument.id == input) return Error{concat("'", argument.value, "' is not a flag")};
    if (is_one_of(argument.id, {emit, symbol_map, keep, no_nvcc, help}) || concerns_dependencies(argument.id))
      return Error{concat("the flag ", argument.spelling, " is only for the command line")};
  }
  std::vector<Argument> targets;
  targets.reserve(options.targets.size());
  for (const std::string& target : options.targets) targets.push_back(Argument::make(arch, "-arch", target));
  arguments->all.insert(arguments->all.begin(), targets.begin(), targets.end());

  auto flags = overlaid({}, *arguments);
  if (!flags) return flags.error();
  if (flags->backend == Backend::nvcc || flags->backend == Backend::none)
    return Error{"the library compiles with NVRTC or OpenCL; leave out --backend"};
  const auto threads = threads_of(*arguments);
  const auto spelling = threads ? symbol_spelling_of(*arguments) : threads.error();
  if (!spelling) return spelling.error();
  return ParsedOptions{std::move(*flags), *threads, *spelling};
}

}  // namespace glyphcc
