// A command line of GCC's or Clang's, sorted as far as splitting it into two steps needs.
#pragma once

#include <string>
#include <vector>

#include "options/flags.h"

namespace glyphcc::wrap {

struct HostArgument {
  enum class Kind {
    other,
    late,     ///< Of no use to a preprocessor, or harmful.
    operand,  ///< A file that is not preprocessed, such as an object.
    source,
    language,
    mode,  ///< `-c`, `-S`, `-E`, `-fsyntax-only`
    output,
    include_dir,
    system_dir,
    forced_include,
    macro,
    prefix_map,
    charset,
    only_dependencies,   ///< `-M`, `-MM`
    write_dependencies,  ///< `-MD`, `-MMD`
    dependency_file,
    dependency_target,
    precompiled_header,
  };
  Kind kind = Kind::other;
  Strings words;
  size_t value_at = 0;  ///< Where the value starts in the last word.

  /// For a source: its language as `-x` names it, and the `-x` that is in force.
  std::string language, stated_language;

  [[nodiscard]] std::string value() const { return words.back().substr(value_at); }
  [[nodiscard]] Strings with_value(std::string_view value) const;
};

struct HostCall {
  std::vector<HostArgument> arguments;

  /// Null if there is none.
  [[nodiscard]] const HostArgument* last(HostArgument::Kind kind) const;
  [[nodiscard]] bool has_word(std::string_view word) const;

  /// The search path, with the environment's, and the macros, forced includes and charset.
  [[nodiscard]] Flags flags() const;
};

/// `words` have no response files.
HostCall parse_host_call(const Strings& words);

/// The environment variables that add to a host compiler's search path.
inline constexpr const char* search_path_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"};

/// The language that a file's extension stands for, if it is one that glyphcc reads.
std::string language_of(std::string_view path);

}  // namespace glyphcc::wrap
