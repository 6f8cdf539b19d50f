#include "options/project.h"

#include <algorithm>

#include "diagnostics/policy.h"
#include "support/files.h"
#include "support/paths.h"
#include "text/decode.h"
#include "text/json.h"

namespace glyphcc {
namespace {

struct Entry {
  std::string folder;
  std::string compiler;  ///< Empty in compile_flags.txt.
  Strings words;
};

Result<std::string> read_text(const std::string& path) {
  auto bytes = read_file(path, uint64_t{1} << 30);
  return bytes ? decode(std::move(*bytes), {}) : Error{bytes.error().message};
}

/// Takes the compiler from the front of a command, past any launchers.
Entry make_entry(std::string folder, Strings words) {
  auto first = words.begin();
  while (first != words.end() &&
         is_listed(file_name(*first), "ccache sccache distcc glyphcc glyphcc-wrap wrap"))
    ++first;
  if (first == words.end()) return {};
  std::string compiler = contains(*first, "/") ? join_path(folder, *first) : *first;
  words.erase(words.begin(), first + 1);
  return {std::move(folder), std::move(compiler), std::move(words)};
}

/// A build's flags without its inputs and outputs. Those that glyphcc has no use for go to
/// `nvcc_only`, since they are the entry's own compiler's.
Result<> apply_entry(const Entry& entry, Flags& flags) {
  const auto words = expand_response_files(entry.words, entry.folder);
  if (!words) return words.error();
  Strings ours;
  Strings theirs;
  for (size_t i = 0; i < words->size(); ++i) {
    const std::string& word = (*words)[i];
    const bool has_next = i + 1 < words->size();
    if (is_listed(word, "-o -MF -MT -MQ --output-file -odir")) {
      ++i;
    } else if (is_listed(word, "-MD -MMD -MP -c --compile -ptx --ptx -cubin --cubin -fatbin --fatbin -v")) {
      continue;
    } else if (has_next && (is_listed(word, "-Xclang -target -isysroot --param") ||
                            (word == "-Werror" && !(*words)[i + 1].starts_with('-') &&
                             extension((*words)[i + 1]).empty()))) {
      extend(theirs, {word, (*words)[++i]});
    } else if (has_next && is_listed(word, "-iquote -idirafter")) {
      extend(ours, {"-I", (*words)[++i]});
    } else if (word.starts_with("-W") && !(entry.compiler.empty() && validate_warning_flag(word))) {
      theirs.push_back(word);
    } else if (word.starts_with("--cuda-gpu-arch=") || word.starts_with("--offload-arch=sm_")) {
      ours.push_back("-arch" + word.substr(word.find('=')));
    } else if (!word.starts_with("--cuda-path") &&
               !is_listed(word, "--no-cuda-version-check -nocudalib -nocudainc")) {
      ours.push_back(word);
      const auto parsed = parse_arguments({word}, group::flags);
      if (!parsed && has_next)
        ours.push_back((*words)[++i]);  // Its value, which may look like any of the above.
    }
  }
  auto arguments = parse_arguments(ours, group::flags);
  if (!arguments) return arguments.error();
  std::erase_if(arguments->all, [&](const Argument& argument) {
    const bool foreign = argument.id == Option::unknown && !entry.compiler.empty() &&
                         !is_listed(argument.spelling,
                                    "-G --device-debug -lineinfo --generate-line-info --use_fast_math "
                                    "-use_fast_math -restrict --restrict -ewp");
    if (foreign) theirs.push_back(argument.spelling);
    return foreign;
  });
  if (auto applied = apply(*arguments, flags, entry.folder); !applied) return applied;
  if (!entry.compiler.empty()) extend(flags.nvcc_only, theirs);
  flags.compiler = entry.compiler;
  return {};
}

}  // namespace

struct Project::Database {
  std::map<std::string, Entry> entries;  ///< By real path.
  std::optional<Entry> for_all;

  static Result<std::shared_ptr<Database>> load(const std::string& path) {
    const auto text = read_text(path);
    if (!text) return text.error();
    auto database = std::make_shared<Database>();
    if (extension(path) == ".txt") {
      database->for_all = {parent_path(path)};
      for (const std::string_view line : split(*text, '\n')) {
        if (!trim(line).empty()) database->for_all->words.emplace_back(trim(line));
      }
      return database;
    }
    auto json = read_json(*text);
    const auto malformed = [&](std::string_view why) {
      return Error{concat("'", path, "' is not a compilation database: ", why, "; generate it again")};
    };
    if (!json) return malformed(llvm::toString(json.takeError()));
    if (!json->getAsArray()) return malformed("it is not an array");
    for (const llvm::json::Value& value : *json->getAsArray()) {
      std::string folder, file, command;
      Strings words;
      llvm::json::Path::Root root;
      llvm::json::ObjectMapper fields(value, root);
      if (!fields || !fields.map("directory", folder) || !fields.map("file", file) ||
          !fields.mapOptional("command", command) || !fields.mapOptional("arguments", words)) {
        return malformed(llvm::toString(root.getError()));
      }
      folder = join_path(parent_path(path), folder);
      database->entries.emplace(real_path(join_path(folder, file)),
                                make_entry(folder, words.empty() ? split_words(command) : words));
    }
    return database;
  }

  /// A file with no entry, such as a header, borrows the flags of the CUDA file nearest to it.
  [[nodiscard]] const Entry* find(const std::string& path) const {
    if (const auto own = entries.find(path); own != entries.end()) return &own->second;
    if (for_all) return &*for_all;
    const Entry* best = nullptr;
    ptrdiff_t most_shared = 0;
    for (const auto& [file, entry] : entries) {
      const ptrdiff_t shared = std::ranges::mismatch(file, path).in1 - file.begin();
      if (extension(file) == ".cu" && !Flags().is_opencl(path) && shared > most_shared)
        std::tie(best, most_shared) = std::pair(&entry, shared);
    }
    return best;
  }
};

Project::Project(Arguments command_line, std::string build_dir)
    : command_line_(std::move(command_line)), build_dir_(std::move(build_dir)) {}
Project::~Project() = default;

Result<const Project::FoundSettings*> Project::find_settings(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = settings_.find(folder); known != settings_.end()) return known->second.get();
  const std::string path = join_path(folder, settings_file_name);
  if (!is_file(path)) {
    if (folder.size() <= 1) return nullptr;
    auto above = find_settings(parent_path(folder));
    if (above) settings_[folder] = settings_[parent_path(folder)];
    return above;
  }
  const auto text = read_text(path);
  if (!text) return text.error();
  auto settings = parse_settings(
      *text, is_within(path, absolute_path(".")) ? relative_path(path, absolute_path(".")) : path);
  if (!settings) return settings.error();
  return (settings_[folder] = std::make_shared<FoundSettings>(FoundSettings{folder, std::move(*settings)}))
      .get();
}

Result<const Project::Database*> Project::find_database(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  const std::string here = build_dir_.empty() ? folder : absolute_path(build_dir_);
  if (const auto known = databases_.find(here); known != databases_.end()) return known->second.get();
  for (const std::string& path : {here + "/compile_commands.json", here + "/compile_flags.txt",
                                  here + "/build/compile_commands.json", here}) {
    if (!is_file(path)) continue;
    auto database = Database::load(path);
    if (!database) return database.error();
    return (databases_[here] = std::move(*database)).get();
  }
  if (!build_dir_.empty()) {
    return Error{concat("'", build_dir_,
                        "' has no compile_commands.json; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")};
  }
  if (folder.size() <= 1) return nullptr;
  auto above = find_database(parent_path(folder));
  if (above) databases_[folder] = databases_[parent_path(folder)];
  return above;
}

Result<Flags> Project::finish(const std::string& file, Flags flags) {
  const auto found = find_settings(parent_path(absolute_path(file)));
  if (!found) return found.error();
  for (const Settings::Rule& rule : *found ? (*found)->settings.rules : std::vector<Settings::Rule>()) {
    const std::string& folder = (*found)->folder;
    // Every rule's charset is kept, since a header may match one that the main file does not.
    for (const std::string& pattern : rule.patterns.empty() ? Strings{"*"} : rule.patterns) {
      if (!rule.charset.empty()) flags.charsets.push_back({folder, pattern, rule.charset});
    }
    const auto matches = [&](const std::string& pattern) { return matches_pattern(file, folder, pattern); };
    if (!rule.patterns.empty() && std::ranges::none_of(rule.patterns, matches)) continue;
    if (const auto applied = apply(rule.words, flags, folder == absolute_path(".") ? "" : folder); !applied)
      return applied.error();
  }
  if (const auto applied = apply(command_line_, flags); !applied) return applied.error();
  return flags;
}

Result<Flags> Project::settings_for(const std::string& file) { return finish(file, {}); }

Result<Flags> Project::flags_for(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  if (!database) return database.error();
  Flags flags;
  if (const Entry* entry = *database ? (*database)->find(real_path(file)) : nullptr) {
    if (const auto applied = apply_entry(*entry, flags); !applied) {
      return Error{concat("in the compilation database's entry for '", file, "': ", applied.error().message)};
    }
  }
  return finish(file, std::move(flags));
}

Result<bool> Project::is_excluded(const std::string& file) {
  const auto found = find_settings(parent_path(absolute_path(file)));
  if (!found) return found.error();
  return *found && std::ranges::any_of((*found)->settings.excluded, [&](const std::string& pattern) {
    return matches_pattern(file, (*found)->folder, pattern);
  });
}

bool Project::has_entry(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  return database && *database && (*database)->entries.contains(real_path(file));
}

Strings Project::option_files(const std::string& file) {
  Strings paths;
  const auto database = find_database(parent_path(absolute_path(file)));
  if (const Entry* entry = database && *database ? (*database)->find(real_path(file)) : nullptr)
    std::ignore = expand_response_files(entry->words, entry->folder, &paths);
  return paths;
}

Result<Strings> Project::database_files(const std::string& file) {
  const auto database = find_database(parent_path(absolute_path(file)));
  if (!database) return database.error();
  Strings files;
  if (!*database) return files;
  for (const auto& entry : (*database)->entries) files.push_back(entry.first);
  return files;
}

}  // namespace glyphcc
