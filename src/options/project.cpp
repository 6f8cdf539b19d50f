// Finds the settings and the database above each file, and lays them under the command line.
#include "options/project.h"

#include <algorithm>

#include "options/database.h"
#include "options/patterns.h"
#include "os/paths.h"

namespace glyphcc {

Project::Project(Arguments command_line, std::string build_dir)
    : command_line_(std::move(command_line)), build_dir_(std::move(build_dir)) {}

Result<const Project::FoundSettings*> Project::find_settings(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = settings_.find(folder); known != settings_.end()) return known->second.get();
  const std::string path = join_path(folder, settings_file_name);
  if (!is_file(path)) {
    if (parent_path(folder).empty()) return nullptr;
    auto above = find_settings(parent_path(folder));
    if (above) settings_[folder] = settings_[parent_path(folder)];
    return above;
  }
  const auto text = read_project_file(path);
  if (!text) return text.error();
  auto settings = parse_settings(
      *text, is_within(path, absolute_path(".")) ? relative_path(path, absolute_path(".")) : path);
  if (!settings) return settings.error();
  return (settings_[folder] = std::make_shared<FoundSettings>(FoundSettings{folder, std::move(*settings)}))
      .get();
}

Result<const Database*> Project::find_database(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  const std::string here = build_dir_.empty() ? folder : absolute_path(build_dir_);
  if (const auto known = databases_.find(here); known != databases_.end()) return known->second.get();
  for (const std::string& path : {here + "/compile_commands.json", here + "/compile_flags.txt",
                                  here + "/build/compile_commands.json", here}) {
    if (!is_file(path)) continue;
    auto database = Database::load(path);
    if (!database) return database.error();
    return (databases_[here] = std::make_shared<Database>(std::move(*database))).get();
  }
  if (!build_dir_.empty()) {
    return Error{concat("'", build_dir_,
                        "' has no compile_commands.json; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")};
  }
  if (parent_path(folder).empty()) return nullptr;
  auto above = find_database(parent_path(folder));
  if (above) databases_[folder] = databases_[parent_path(folder)];
  return above;
}

Result<Flags> Project::finish(const std::string& file, Flags flags) {
  const auto found = find_settings(parent_path(absolute_path(file)));
  if (!found) return found.error();
  if (*found) flags.read_from.push_back(join_path((*found)->folder, settings_file_name));
  if (*found) flags.excluded = {(*found)->folder, (*found)->settings.excluded};
  for (const Settings::Rule& rule : *found ? (*found)->settings.rules : std::vector<Settings::Rule>()) {
    const std::string& folder = (*found)->folder;
    // Every rule's charset is kept, since a header may match one that the main file does not.
    for (const std::string& pattern : rule.patterns.empty() ? Strings{"*"} : rule.patterns) {
      if (!rule.charset.empty()) flags.charsets.push_back({folder, pattern, rule.charset});
    }
    if (!rule.patterns.empty() && !matches_patterns(file, folder, rule.patterns)) continue;
    auto applied = overlaid(std::move(flags), rule.words, folder == absolute_path(".") ? "" : folder);
    if (!applied) return applied;
    flags = std::move(*applied);
  }
  return overlaid(std::move(flags), command_line_);
}

Result<Flags> Project::settings_for(const std::string& file) { return finish(file, {}); }

Result<std::vector<Flags>> Project::all_flags_for(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  if (!database) return database.error();
  auto all = *database ? (*database)->flags_for(real_path(file)) : std::vector<Flags>(1);
  if (!all)
    return Error{concat("in the compilation database's entry for '", file, "': ", all.error().message)};
  for (Flags& flags : *all) {
    if (*database) flags.read_from.push_back((*database)->path());
    auto finished = finish(file, std::move(flags));
    if (!finished) return finished.error();
    flags = std::move(*finished);
  }
  return all;
}

Result<Flags> Project::flags_for(const std::string& file) {
  auto all = all_flags_for(file);
  if (!all) return all.error();
  return std::move(all->front());
}

Strings Project::build_folders(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  const auto all = database && *database ? (*database)->flags_for(real_path(file)) : Error{};
  return all ? all->front().preprocessing.paths() : Strings();
}

Strings Project::build_macros(const std::string& source, const std::string& copy) {
  for (const std::string& path : {copy, source}) {
    const auto database = path.empty() ? Error{} : find_database(parent_path(absolute_path(path)));
    if (database && *database)
      return (*database)->macros_with_unicode(copy.empty() ? copy : absolute_path(copy));
  }
  return {};
}

Result<bool> Project::is_excluded(const std::string& file) {
  const auto found = find_settings(parent_path(absolute_path(file)));
  if (!found) return found.error();
  return *found && matches_patterns(file, (*found)->folder, (*found)->settings.excluded);
}

bool Project::has_entry(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  return database && *database && (*database)->has_entry(real_path(file));
}

Result<Strings> Project::database_files(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  if (!database) return database.error();
  return *database ? (*database)->sources() : Strings();
}

}  // namespace glyphcc
