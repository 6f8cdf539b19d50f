// The one table of options, for the command line, settings files and compilation databases.
//
// LLVM's option library is not used: it cannot pass on an unknown option, nor take one spelling
// joined, with `=` and apart, as nvcc does.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/result.h>

#include "support/strings.h"

namespace glyphcc {

enum class Option {
  input,    ///< Not an option: a file or a name.
  unknown,  ///< Left to the compiler.
  include_dir,
  system_dir,
  define,
  undefine,
  forced_include,
  arch,
  gencode,
  standard,
  language,
  relocatable,
  compiler_value,
  nvcc_flag,
  nvcc_value,
  name,
  nvrtc,
  backend,
  no_cache,
  verbose,
  charset,
  style,
  warning,
  max_file_size,
  max_include_depth,
  max_bracket_depth,
  max_identifier_length,
  timeout,
  max_memory,
  diagnostics_format,
  color,
  no_color,
  jobs,
  output,
  emit,
  symbol_map,
  symbols,
  keep,
  write_dependencies,
  dependency_file,
  dependency_target,
  database,
  fix,
  check,
  update,
  junit,
  help,
};

/// Which commands take an option: each names the groups that it wants.
namespace group {
constexpr unsigned compiling = 1 << 0;
constexpr unsigned reading = 1 << 1;
constexpr unsigned reporting = 1 << 2;
constexpr unsigned parallel = 1 << 3;
constexpr unsigned output = 1 << 4;
constexpr unsigned compile_only = 1 << 5;
constexpr unsigned project = 1 << 6;
constexpr unsigned check_only = 1 << 7;
constexpr unsigned sanitize_only = 1 << 8;
constexpr unsigned verify_only = 1 << 9;
constexpr unsigned style = 1 << 10;
constexpr unsigned target = 1 << 11;
constexpr unsigned including = 1 << 12;
constexpr unsigned passing = 1 << 13;  ///< With this group, unknown options are passed on.
constexpr unsigned naming = 1 << 14;
constexpr unsigned running = 1 << 15;

/// The options that `Flags` holds.
constexpr unsigned flags = compiling | passing | running | reading | style | target | including;
}  // namespace group

struct OptionInfo {
  enum Form {
    flag,      ///< `-x`
    value,     ///< `-x v`, `-x=v`
    joined,    ///< Those, and `-xv`.
    optional,  ///< `-x`, `-x=v`, and `-x v` if `v` is true or false.
    prefix,    ///< Anything that starts with the spelling.
  };
  Option id;
  std::string_view spellings;  ///< Separated by spaces; help shows the first.
  Form form;
  unsigned group;
  std::string_view value_name;
  std::string_view help;  ///< Empty for an option that help leaves out.
};

std::span<const OptionInfo> option_table();

struct Argument {
  Option id;
  std::string spelling;
  std::string value;
};

struct Arguments {
  std::vector<Argument> all;

  [[nodiscard]] bool has(Option id) const { return last(id).has_value(); }
  [[nodiscard]] std::optional<std::string> last(Option id) const;
  [[nodiscard]] Strings values(Option id) const;
};

/// Replaces `@FILE`, `--options-file FILE` and `-optf FILE` by the words in the file. A relative
/// path is taken from `folder`. The paths of those files are added to `read`.
Result<Strings> expand_response_files(const Strings& words, std::string_view folder = {},
                                      Strings* read = nullptr);

/// Splits text into words as GCC reads a response file.
Strings split_words(std::string_view text);

Result<Arguments> parse_arguments(const Strings& words, unsigned groups);

/// `-j`, or one for each core.
Result<unsigned> lanes_of(const Arguments& arguments);

/// The index of `argument`'s value among `choices`, or an error that lists them.
Result<size_t> choose(const Argument& argument, const Strings& choices);

}  // namespace glyphcc
