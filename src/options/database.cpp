// Loads a compilation database, and finds the flags for a file. A file with no entry may borrow that of the
// CUDA file whose path is most like its own.
#include "options/database.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "base/policy.h"
#include "options/dialects/dialects.h"
#include "options/sources.h"
#include "options/words.h"
#include "os/files.h"
#include "os/paths.h"
#include "os/platform.h"
#include "text/decode.h"
#include "text/json.h"
#include "text/mangling.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

/// Bear takes the value of nvcc's long options for a source, and leaves it out of the real source's entry.
/// No build names such a file with a dash first, so the option that seems to follow is not the value.
Strings without_emptied_options(const Strings& words) {
  Strings kept;
  for (size_t at = 0; at < words.size(); ++at) {
    const OptionInfo* option = words[at].starts_with("--") ? nvcc_dialect().find(words[at]) : nullptr;
    const bool names_file =
        option && is_one_of(option->id, {Option::dependency_file, Option::dependency_target, Option::output});
    if (!names_file || (at + 1 < words.size() && !words[at + 1].starts_with('-'))) kept.push_back(words[at]);
  }
  return kept;
}

/// The copy that `glyphcc_sanitize()` has `file` in, and the folder that it is a copy of. Both may be empty.
std::pair<std::string, std::string> sanitized_copy_of(const std::string& file) {
  for (size_t at = 0; (at = file.find("/ascii-", at)) != std::string::npos; ++at) {
    std::string copy = file.substr(0, file.find('/', at + 1));
    if (auto root = read_file(copy + ".root")) return {std::move(copy), std::move(*root)};
  }
  return {};
}

}  // namespace

Result<std::string> read_project_file(const std::string& path) {
  auto bytes = read_file(path, uint64_t{1} << 30);
  return bytes ? decode(std::move(*bytes), {}) : Error{bytes.error().message};
}

// The compiler is at the front of the command, behind any launchers.
Database::Entry Database::make_entry(std::string folder, Strings words) {
  const auto first = std::ranges::find_if(words, [](const std::string& word) {
    return !is_listed(file_name(word), "ccache sccache distcc icecc glyphcc glyphcc-wrap wrap");
  });
  if (first == words.end()) return {};
  std::string program = names_folder(*first) ? join_path(folder, *first) : *first;
  words.erase(words.begin(), first + 1);
  return {std::move(folder), std::move(program), std::move(words)};
}

Result<Database> Database::load(const std::string& path) {
  const auto text = read_project_file(path);
  if (!text) return text.error();
  Database database;
  database.path_ = path;
  if (extension(path) == ".txt") {
    database.for_all_ = {parent_path(path)};
    for (const std::string_view line : split(*text, '\n')) {
      if (!trim(line).empty()) database.for_all_->words.emplace_back(trim(line));
    }
    return database;
  }
  auto json = read_json(*text);
  const auto malformed = [&](std::string_view why) {
    return Error{concat("'", path, "' is not a compilation database: ", why, "; generate it again")};
  };
  if (!json) return malformed(json.error().message);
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
    Entry entry =
        make_entry(folder, words.empty() ? (is_windows ? split_as_windows : split_command)(command) : words);
    std::tie(entry.copy, entry.root) = sanitized_copy_of(file);
    file = real_path(join_path(folder, entry.root + file.substr(entry.copy.size())));
    if (language_of(file) == Language::cuda) database.cuda_files_.insert(file);
    database.entries_[file].push_back(std::move(entry));
  }
  return database;
}

const Database::Entry* Database::find_borrowed(const std::string& path) const {
  if (for_all_) return &*for_all_;
  if (cuda_files_.empty() || language_of(path) == Language::opencl) return nullptr;
  // The longest shared start is that of a neighbour in sorted order. The first file with that start serves.
  const auto shared = [&](const std::string& file) {
    return std::ranges::mismatch(file, path).in1 - file.begin();
  };
  const auto after = cuda_files_.lower_bound(path);
  const ptrdiff_t most = std::max(after == cuda_files_.end() ? 0 : shared(*after),
                                  after == cuda_files_.begin() ? 0 : shared(*std::prev(after)));
  return &entries_.at(*cuda_files_.lower_bound(path.substr(0, most))).front();
}

Result<std::vector<Flags>> Database::flags_for(const std::string& path) const {
  const auto own = entries_.find(path);
  const Entry* borrowed = own == entries_.end() ? find_borrowed(path) : nullptr;
  if (own == entries_.end() && !borrowed) return std::vector<Flags>(1);
  std::vector<Flags> all;
  std::set<Strings> seen;
  for (const Entry& entry : borrowed ? std::span(borrowed, 1) : std::span(own->second)) {
    auto flags = flags_of_entry(entry);
    if (!flags) return flags.error();
    Strings words = {entry.folder, entry.program};
    for (const Argument& one : flags->entry->arguments.all) {
      if (one.id != Option::output && !concerns_dependencies(one.id)) extend(words, one.words);
    }
    if (seen.insert(std::move(words)).second) all.push_back(std::move(*flags));
  }
  return all;
}

Result<Flags> Database::flags_of_entry(const Entry& entry) {
  auto invocation = read_invocation(entry.program, without_emptied_options(entry.words), entry.folder);
  if (!invocation) return invocation.error();
  for (Argument& one : invocation->arguments.all) {
    if (!entry.copy.empty() && contains(one.value, entry.copy))
      one = one.with_value(replace_all(one.value, entry.copy, entry.root));
  }
  if (!entry.program.empty()) return flags_of(std::move(*invocation));

  // compile_flags.txt names no compiler. It is Clang's, but for the words that Clang would not know.
  auto own = read_own_arguments(entry.words, group::flags, entry.folder);
  Flags flags = flags_of(std::move(*invocation));
  if (!own) return flags;
  std::erase_if(own->all, [](const Argument& one) {
    if (one.id == Option::warning) return !validate_warning_flag(one.words.front());
    return one.id == Option::input || (one.id >= Option::include_dir && one.id <= Option::for_clang) ||
           is_stage(one.id) || one.id == Option::language || one.id == Option::verbose ||
           (one.id == Option::unknown && !one.spelling.starts_with("-cl-"));
  });
  return overlaid(std::move(flags), *own, entry.folder);
}

Strings Database::sources() const {
  Strings files;
  for (const auto& [file, entries] : entries_) {
    const Entry& entry = entries.front();
    // Bear makes an entry for a word that it has taken for a source, such as the value of an option.
    const auto is_source_of_command = [&] {
      const auto invocation = read_invocation(entry.program, entry.words, entry.folder);
      return invocation && std::ranges::any_of(sources_of(*invocation), [&](const Operand& source) {
               return real_path(join_path(entry.folder, source.path)) == file;
             });
    };
    if (source_kind(file) != SourceKind::none || is_source_of_command()) files.push_back(file);
  }
  return files;
}

Strings Database::macros_with_unicode(const std::string& copy) const {
  const std::string cmakes_copy = sanitized_copy_of(copy).first;
  const std::string build_folder = parent_path(real_path(cmakes_copy));
  const auto names_copy = [&](const std::string& word) { return contains(word, file_name(cmakes_copy)); };
  Strings macros;
  const auto add = [&](const Entry& entry) {
    const auto flags = flags_of_entry(entry);
    if (!flags) return;
    std::set<std::string> texts;
    for (const Macro& macro : flags->preprocessing.macros) {
      const bool has_escape = looks_mangled(macro.text) || contains_any(macro.text, "\\u|\\U");
      if (macro.defined && (has_escape || !is_ascii(macro.text))) texts.insert(macro.text);
    }
    for (const std::string& text : texts) {
      if (is_ascii(text) || !texts.contains(escape_name(to_nfc(text)))) macros.push_back(text);
    }
  };
  if (for_all_) add(*for_all_);
  for (const auto& [file, entries] : entries_) {
    for (const Entry& entry : entries) {
      // A unity build's file, or one for a precompiled header, names the copy only in its text.
      const bool is_made = entry.copy.empty() && is_within(file, build_folder);
      if (cmakes_copy.empty() || is_made || std::ranges::any_of(entry.words, names_copy)) add(entry);
    }
  }
  sort_unique(macros);
  return macros;
}

}  // namespace glyphcc
