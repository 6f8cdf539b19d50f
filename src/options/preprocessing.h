// What options tell a preprocessor: where headers are, which macros there are, and what is included first.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "options/arguments.h"

namespace glyphcc {

/// Who has asked for something. What a build's own command holds need not be given to its compiler again.
enum class Origin : uint8_t { glyphcc, build };

struct SearchFolder {
  /// In the order in which GCC searches them.
  enum class Kind : uint8_t { quote, include, system, after };
  Kind kind = Kind::include;
  std::string path;
  Origin origin = Origin::glyphcc;
};

struct Macro {
  std::string text;  ///< `NAME`, `NAME=VALUE` or `NAME(A)=VALUE`.
  bool defined = true;
  Origin origin = Origin::glyphcc;

  [[nodiscard]] std::string_view name() const {
    return std::string_view(text).substr(0, text.find_first_of("=("));
  }

  /// Its `#define` or `#undef`, with no line end.
  [[nodiscard]] std::string directive() const;
};

struct ForcedInclude {
  std::string name;
  Origin origin = Origin::glyphcc;
};

struct Preprocessing {
  std::vector<SearchFolder> folders;  ///< Those of each kind are in order.
  std::vector<Macro> macros;
  std::vector<ForcedInclude> forced_includes;
  std::string sysroot;

  void add_folder(SearchFolder::Kind kind, std::string path) { folders.push_back({kind, std::move(path)}); }
  [[nodiscard]] Strings paths() const;

  /// Whether a forced include is the header from which this precompiled one is made, going by their names.
  [[nodiscard]] bool includes_source_of(std::string_view precompiled) const;

  /// Lays `other` over this: its folders are searched first, and each macro keeps only its last meaning.
  void overlay(const Preprocessing& other);

  /// As GCC's options.
  [[nodiscard]] Arguments as_arguments() const;
};

/// What `arguments`, which carry no others, tell a preprocessor that runs in `folder`.
Preprocessing read_preprocessing(const Arguments& arguments, std::string_view folder, Origin origin);

/// The environment variables that add to a host compiler's search.
inline constexpr const char* search_path_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"};

}  // namespace glyphcc
