// Flags from a project's own files: `.glyphcc.yaml`, `compile_commands.json` and `compile_flags.txt`.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "options/flags.h"

namespace glyphcc {

class Database;

constexpr std::string_view settings_file_name = ".glyphcc.yaml";

/// The contents of one `.glyphcc.yaml`.
struct Settings {
  /// For the files that match one of `patterns`, or for all if there is none.
  struct Rule {
    Strings patterns;
    Strings words;  ///< `flags` and `backend`, as options.
    std::string charset;
  };
  std::vector<Rule> rules;
  Strings excluded;
};

/// A fault is a `bad_request` whose message starts with `name:line:column: error: `.
Result<Settings> parse_settings(std::string_view text, std::string_view name);

/// Answers for any number of files, and reads each of the project's files once. It is thread-safe.
/// Make a new one when those files may have changed.
class Project {
 public:
  /// `command_line` overrides all else. `build_dir` holds the database; without one, the nearest
  /// folder above each file that has a database, itself or in `build/`, is used.
  explicit Project(Arguments command_line, std::string build_dir = {});

  /// One for each distinct entry that the database has for the file, and at least one.
  Result<std::vector<Flags>> all_flags_for(const std::string& file);

  /// The first of those.
  Result<Flags> flags_for(const std::string& file);

  /// The same without the database, for commands whose result must not depend on a build.
  Result<Flags> settings_for(const std::string& file);

  /// The folders that the database, if there is one, has searched for the file's headers.
  Strings build_folders(const std::string& file);

  /// `Database::macros_with_unicode` for the build that is to compile `copy`, which may be empty. Its
  /// database is the one above the copy, or else above the source.
  Strings build_macros(const std::string& source, const std::string& copy);

  Result<bool> is_excluded(const std::string& file);

  /// Whether the database has an entry for this very file. Others borrow the flags of one nearby.
  bool has_entry(const std::string& file);

  /// The sources that the database for `file` has an entry for.
  Result<Strings> database_files(const std::string& file);

 private:
  struct FoundSettings {
    std::string folder;
    Settings settings;
  };
  Result<const FoundSettings*> find_settings(const std::string& folder);
  Result<const Database*> find_database(const std::string& folder);
  Result<Flags> finish(const std::string& file, Flags flags);

  Arguments command_line_;
  std::string build_dir_;
  std::recursive_mutex mutex_;
  std::map<std::string, std::shared_ptr<FoundSettings>> settings_;
  std::map<std::string, std::shared_ptr<Database>> databases_;
};

}  // namespace glyphcc
