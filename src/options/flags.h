#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <glyphcc/names.h>
#include <glyphcc/result.h>

#include "options/table.h"

namespace glyphcc {

enum class Backend { automatic, nvrtc, nvcc, opencl, none };

struct Limits {
  uint64_t file_size = uint64_t{64} << 20;
  uint32_t include_depth = 200;
  uint32_t bracket_depth = 2000;
  uint32_t identifier_length = 4096;
  double seconds = 600;
  uint64_t memory = uint64_t{8} << 30;
};

struct Macro {
  std::string text;  ///< `NAME`, `NAME=VALUE` or `NAME(A)=VALUE`.
  bool defined = true;

  [[nodiscard]] std::string_view name() const {
    return std::string_view(text).substr(0, text.find_first_of("=("));
  }
};

/// The encoding of the files whose path below `folder` matches `pattern`.
struct CharsetRule {
  std::string folder;
  std::string pattern;
  std::string charset;
};

/// How one translation unit is read and compiled.
struct Flags {
  Backend backend = Backend::automatic;
  std::string language;  ///< "cu", "cl", or empty for the file's extension.
  std::string nvrtc;
  Style style = Style::mangled;
  std::vector<CharsetRule> charsets;  ///< The last match wins. An empty pattern matches every file.
  Strings include_dirs;
  Strings system_dirs;
  Strings forced_includes;
  std::vector<Macro> macros;  ///< At most one for each name.
  Strings archs;
  std::string standard;
  bool relocatable = false;
  Strings passed;     ///< For the compiler, as they were written.
  Strings nvcc_only;  ///< Those that NVRTC would refuse, and does not need.
  Strings name_expressions;
  Strings warnings;
  Limits limits;
  bool no_cache = false;
  bool verbose = false;

  /// The compiler of the file's compilation-database entry, if it has one.
  std::string compiler;

  [[nodiscard]] bool is_opencl(std::string_view file) const;
  [[nodiscard]] std::string charset_of(std::string_view path) const;

  /// Whether one of `spellings` is among `passed`.
  [[nodiscard]] bool passes(std::initializer_list<std::string_view> spellings) const;
};

/// Lays `arguments` over `flags`: their values win, and their folders are searched first. Relative
/// paths are taken from `folder`. Options that `Flags` does not hold are skipped.
Result<> apply(const Arguments& arguments, Flags& flags, std::string_view folder = {});

/// The same for words that are not parsed yet, and may name response files.
Result<> apply(const Strings& words, Flags& flags, std::string_view folder = {});

/// Whether `path` lies below the absolute `folder` and matches `pattern` there. As in .gitignore, a
/// pattern with no slash matches a name at any depth, and a folder's match covers all below it.
bool matches_pattern(std::string_view path, std::string_view folder, std::string_view pattern);

}  // namespace glyphcc
