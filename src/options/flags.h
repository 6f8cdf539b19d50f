// The settings of one translation unit, merged from its build's command and glyphcc's own options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glyphcc/names.h>
#include <glyphcc/result.h>

#include "base/limits.h"
#include "options/invocation.h"
#include "options/target.h"

namespace glyphcc {

enum class Backend { automatic, nvrtc, nvcc, opencl, none };

/// For how long the headers with which a source starts stay precompiled.
enum class HeaderCache { off, process, disk };

/// The encoding of the files whose path below `folder` matches `pattern`.
struct CharsetRule {
  std::string folder;
  std::string pattern;
  std::string charset;

  /// Whether the pattern is the name or the path of the file, with no wildcard.
  [[nodiscard]] bool names(std::string_view path) const;
};

/// The `exclude` of the settings in `folder`.
struct Exclusions {
  std::string folder;
  Strings patterns;
};

/// `-Wcode-page` on a Windows with a double-byte code page, and nothing elsewhere.
Strings default_warnings();

/// How one translation unit is read and compiled.
struct Flags {
  Backend backend = Backend::automatic;
  Language language = Language::unstated;  ///< CUDA or OpenCL, where the file's extension is not to decide.
  std::string nvrtc;
  Style style = Style::mangled;

  /// The last rule that names a file wins, or else the last that matches it. An empty pattern matches all.
  std::vector<CharsetRule> charsets;
  std::string exec_charset;  ///< For `sanitize`. Empty is UTF-8.
  Exclusions excluded;
  Preprocessing preprocessing;
  std::vector<Target> targets;
  Standard standard;
  bool relocatable = false;
  Arguments passed;  ///< The options that glyphcc was given for the compiler, in order.
  Strings name_expressions;
  Strings warnings = default_warnings();
  Limits limits;
  bool no_cache = false;
  std::optional<HeaderCache> header_cache;  ///< See `header_cache_of`.
  bool resource_usage = false;
  bool verbose = false;

  /// The files that they were read from: response files, settings and a database.
  Strings read_from;

  /// The command of the file's compilation-database entry, if it has one. What it means is in the fields
  /// above, and an option of it that glyphcc's own have overridden is gone from it.
  std::optional<Invocation> entry;

  [[nodiscard]] bool is_opencl(std::string_view file) const;
  [[nodiscard]] std::string charset_of(std::string_view path) const;
  [[nodiscard]] bool names_charset_of(std::string_view path) const;
  [[nodiscard]] bool excludes(std::string_view path) const;

  /// Whether a build has said which compiler the file is for.
  [[nodiscard]] bool has_compiler() const { return entry && !entry->program.empty(); }

  /// Whether the compiler is to have this option, from glyphcc's own or from the entry.
  [[nodiscard]] bool passes(Option id) const { return passed.has(id) || (entry && entry->arguments.has(id)); }
};

/// The option, else `GLYPHCC_HEADER_CACHE`, else `process`.
Result<HeaderCache> header_cache_of(const Flags& flags);

/// The same for the text of that variable.
Result<HeaderCache> header_cache_named(const std::string& name);

/// What a build's command means to glyphcc. It has no fault to find: that is for the command's compiler.
Flags flags_of(Invocation invocation);

/// `flags` with glyphcc's own options laid over them: their values win, and their folders are searched
/// first. Relative paths are taken from `folder`. Options that `Flags` does not hold are skipped.
Result<Flags> overlaid(Flags flags, const Arguments& given, std::string_view folder = {});

/// The same for words that have not been read yet.
Result<Flags> overlaid(Flags flags, const Strings& words, std::string_view folder = {});

/// `flags` with the options of `exec`, a line each, which that has checked.
Flags with_exec_options(Flags flags, std::string_view lines);

}  // namespace glyphcc
