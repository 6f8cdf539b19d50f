// A command line after it has been read: what each option means to glyphcc, and how it was written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc {

/// What an option means to glyphcc, whichever program's it is and however it is spelled.
enum class Option : uint8_t {
  input,       ///< Not an option: a file or a name.
  unknown,     ///< No table has it.
  incomplete,  ///< It needs a value, and is the last word.
  other,       ///< A table has it, but only the compiler need know what it does.
  options_file,

  // The preprocessor's.
  include_dir,
  quote_dir,
  system_dir,
  after_dir,
  sysroot,
  header_sysroot,
  dir_prefix,
  prefixed_include_dir,
  prefixed_system_dir,
  no_source_include,
  define,
  undefine,
  forced_include,
  forced_macros,
  precompiled_header,
  prefix_map,
  charset,

  // Those that carry the options of another program.
  for_host,
  for_preprocessor,
  for_clang,
  for_ptxas,
  for_linker,

  // What is made, and how.
  arch,
  code,
  gencode,
  standard,
  language,
  relocatable,
  object_stage,      ///< `-c`.
  device_stage,      ///< nvcc stops after device code: `-ptx`, `-cubin`.
  other_stage,       ///< `-S`, `-fsyntax-only`, `-dlink`.
  preprocess_stage,  ///< `-E`.
  optix_ir,
  lto,
  optimize,
  device_debug,
  line_info,
  fast_math,
  extensible,
  int128,
  random_seed,
  source_in_ptx,
  host_compiler,
  names_symbol,  ///< One of device code.
  host_symbol,
  diagnostic_control,   ///< Changes the severity of a numbered message.
  log_format,           ///< Makes the log something other than plain text.
  shapes_preprocessed,  ///< Changes what `-E` prints, and nothing else.
  nvcc_only,            ///< NVRTC would refuse it, and does not need it.
  nvrtc_only,           ///< nvcc would refuse it, and does not need it.
  nvrtc_pch,
  side_effect,  ///< It writes a file that it names or in the working folder, or runs the program.
  late,         ///< It is of no use to a preprocessor, or harmful.

  // Outputs.
  output,
  only_dependencies,
  write_dependencies,
  dependency_file,
  dependency_target,
  quoted_dependency_target,
  dependency_style,  ///< `-MP`, `-MG`.

  // glyphcc's own.
  name,
  nvrtc,
  backend,
  no_nvcc,  ///< The output is for a program that also compiles at run time.
  no_cache,
  header_cache,
  resource_usage,
  verbose,
  style,
  warning,
  no_warnings,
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
  emit,
  symbol_map,
  symbols,
  keep,
  database,
  fix,
  check,
  exec_charset,
  mark,
  update,
  junit,
  stdio,
  client_process,
  help,
};

constexpr bool is_one_of(Option id, std::initializer_list<Option> ids) {
  for (const Option one : ids) {
    if (one == id) return true;
  }
  return false;
}

/// Whether the option's value is a folder to search for headers, or the start of one.
constexpr bool shapes_search(Option id) {
  return id >= Option::include_dir && id <= Option::prefixed_system_dir;
}

/// Whether `Preprocessing` holds what the option says.
constexpr bool is_read_by_preprocessing(Option id) {
  return shapes_search(id) || (id >= Option::define && id <= Option::forced_macros);
}

/// Whether the option asks for a dependency file, or says what is to be in one.
constexpr bool concerns_dependencies(Option id) {
  return id >= Option::only_dependencies && id <= Option::dependency_style;
}

/// Whether a compiler that only checks must not have the option: it would leave a file, or spoil the log.
constexpr bool disturbs_check(Option id) {
  return concerns_dependencies(id) || is_one_of(id, {Option::side_effect, Option::log_format,
                                                     Option::shapes_preprocessed, Option::verbose});
}

/// Whether the option tells a compiler's driver after which stage to stop.
constexpr bool is_stage(Option id) { return id >= Option::object_stage && id <= Option::optix_ir; }

/// Whether the option concerns only nvcc's host side, so that a compiler with none can do without it.
constexpr bool is_only_for_nvcc(Option id) {
  using enum Option;
  return is_one_of(id, {object_stage, optimize, for_host, for_linker, host_compiler, nvcc_only});
}

/// Whether the option is one that glyphcc only hands on.
constexpr bool is_for_compiler(Option id) {
  using enum Option;
  return is_one_of(id, {unknown, other, no_source_include, for_host, for_ptxas, for_linker}) ||
         (id >= object_stage && id <= late);
}

/// How a value is several.
enum class List : uint8_t {
  no,
  commas,  ///< GCC's: every comma parts two elements.
  quoted,  ///< nvcc's: not so a comma between double quotes, or behind a backslash.
};

struct Argument {
  Option id = Option::input;
  std::string spelling;  ///< Empty for an input.
  std::string value;
  Strings words;  ///< As it was written. The last one ends in `value`.
  List list = List::no;

  /// An option that nobody has written, with its value in a word of its own.
  static Argument make(Option id, std::string spelling, std::optional<std::string> value = {});

  /// The elements of a list; the value alone for any other option.
  [[nodiscard]] Strings elements() const;

  /// The same option with another value.
  [[nodiscard]] Argument with_value(std::string other) const;

  /// As one word, which is how NVRTC and nvJitLink take every option.
  [[nodiscard]] std::string as_one_word() const;
};

struct Arguments {
  std::vector<Argument> all;
  Strings response_files;  ///< The paths of those that were read.

  [[nodiscard]] bool has(Option id) const { return find(id) != nullptr; }

  /// Whether an option that has no meaning of its own to glyphcc is written so.
  [[nodiscard]] bool has_word(std::string_view word) const;

  /// The last such option, or null.
  [[nodiscard]] const Argument* find(Option id) const;
  [[nodiscard]] std::optional<std::string> last(Option id) const;
  [[nodiscard]] Strings values(Option id) const;

  /// The words of all, in order.
  [[nodiscard]] Strings words() const;
};

/// The index of `argument`'s value among `choices`, or an error that lists them.
Result<size_t> choose(const Argument& argument, const Strings& choices);

/// `-j`, or one for each core.
Result<unsigned> threads_of(const Arguments& arguments);

}  // namespace glyphcc
