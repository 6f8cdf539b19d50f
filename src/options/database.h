// A compilation database: `compile_commands.json` or `compile_flags.txt`.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "options/flags.h"

namespace glyphcc {

/// The text of one of a project's own files, however it was saved.
Result<std::string> read_project_file(const std::string& path);

/// Paths here are real ones.
class Database {
 public:
  static Result<Database> load(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }

  /// One for each entry of the file, where they differ in more than their outputs, and at least one. A file
  /// with no entry, such as a header, borrows the first of the CUDA file nearest to it.
  [[nodiscard]] Result<std::vector<Flags>> flags_for(const std::string& path) const;

  [[nodiscard]] bool has_entry(const std::string& path) const { return entries_.contains(path); }

  /// The files that have an entry, but for those in a language that glyphcc does not read, such as Fortran.
  [[nodiscard]] Strings sources() const;

  /// Each `-D` that has a non-ASCII character or its escape, unless its command gives it mangled too. If
  /// `glyphcc_sanitize()` has made `copy`, the commands that cannot read that are left out.
  [[nodiscard]] Strings macros_with_unicode(const std::string& copy) const;

 private:
  struct Entry {
    std::string folder;
    std::string program;  ///< Empty in compile_flags.txt.
    Strings words;
    std::string copy, root;  ///< Where `glyphcc_sanitize()` has the command compile a copy of the sources.
  };
  static Entry make_entry(std::string folder, Strings words);
  [[nodiscard]] const Entry* find_borrowed(const std::string& path) const;
  static Result<Flags> flags_of_entry(const Entry& entry);

  std::string path_;
  std::map<std::string, std::vector<Entry>> entries_;
  std::set<std::string> cuda_files_;
  std::optional<Entry> for_all_;
};

}  // namespace glyphcc
