// Finds all that a run of nvcc or of a host compiler depends on, so that its reply can be cached.
//
// A dependency file lists only the headers that were found. A new header could also hide one of those or
// change a `__has_include`, so the paths at which one could appear are watched too.
#include "compilers/nvcc/dependencies.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/wire.h"
#include "cache/snapshot.h"
#include "compilers/nvcc/record.h"
#include "compilers/repeatable.h"
#include "options/words.h"
#include "os/paths.h"
#include "source/header_tests.h"
#include "text/decode.h"

namespace glyphcc {
namespace {

/// Whether GCC, Clang, nvcc, its nvcc.profile or one of its parts obeys this variable. nvcc gives each part's
/// `…_FLAGS` to it, and a later release may have more parts.
bool is_obeyed(std::string_view name) {
  constexpr std::string_view names =
      "CPATH CPLUS_INCLUDE_PATH C_INCLUDE_PATH COMPILER_PATH BINUTILS_ROOT G++_ROOT SOURCE_DATE_EPOCH "
      "LD_LIBRARY_PATH INCLUDES SYSTEM_INCLUDES USR_INCLUDE TOP compiler-bindir";
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return is_listed(name, names) || name.ends_with("_FLAGS") ||
         std::ranges::any_of(split("NV_ NVCC NVVM _NV _TARGET_ CICC_ EDG_ GCC_ CCC_ CLANG_", ' '), starts);
}

/// From the folder of nvcc.
constexpr std::string_view nvcc_parts =
    "nvcc nvcc.profile cudafe++ ptxas fatbinary ../nvvm/bin/cicc ../nvvm/libdevice/libdevice.10.bc";

/// All that the compiler is given, from the command and from the environment.
Strings words_of(const DriverCommand& driver) {
  Strings words = driver.options;
  extend(words, driver.session.first_options);
  extend(words, driver.session.last_options);
  for (const char* variable : nvcc_flag_variables) extend(words, split_words(environment(variable)));
  return words;
}

class Tracker {
 public:
  Tracker(const RecordedRun& run, const Record& record, Reply& reply)
      : run_(run), record_(record), reply_(reply), folder_(join_path(absolute_path("."), run.driver.folder)) {
    for (const File& file : run.unit.files) {
      if (file.role == File::Role::main || file.role == File::Role::header)
        in_key_.insert(real_path(file.name));
      for (std::string& name : header_tests_of(file.text).names) asked_.insert(std::move(name));
    }
    std::set<std::string> users;
    for (const std::string& path : run.flags.preprocessing.paths()) users.insert(real_path(path));
    for (const std::string& listed : record.searched) {
      const std::string path = join_path(folder_, listed);
      searched_.insert({absolute_path(path), real_path(path)});
      if (!users.contains(real_path(path))) system_.insert({absolute_path(path), real_path(path)});
    }
    // Only the compiler knows which names such a file has looked for beside itself.
    for (const File& file : run.unit.files) {
      if (file.lexed.traits.computed_include) searched_.insert(parent_path(absolute_path(file.name)));
    }
  }

  void track() {
    for (const std::string& listed : record_.read) {
      const std::string path = join_path(folder_, listed);
      if (!is_scratch(path) && !is_systems(path) && !in_key_.contains(real_path(path)) && is_file(path))
        reply_.more_headers.push_back(join_path(run_.driver.folder, listed));
    }
    reply_.reads.is_whole = run_.is_for_cache;
    if (!run_.is_for_cache) return;
    watch_reads();
    watch_rivals();
    for (const std::string& path : record_.others) watch(join_path(folder_, path));
    watch_programs();
    watch_named_files();
    reply_.reads.is_whole &= record_.is_whole && is_unit_unchanged();
  }

 private:
  [[nodiscard]] bool is_scratch(const std::string& path) const {
    const std::string plain = absolute_path(path);
    return is_within(plain, run_.session.folder) || plain == "/dev/null";
  }

  [[nodiscard]] bool is_systems(const std::string& path) const {
    return is_within_any(absolute_path(path), system_);
  }

  void check_age(const std::string& path) {
    reply_.reads.is_whole &= state_as_read(path, run_.start) == state_of(path);
  }

  void watch(const std::string& path) {
    if (watched_.insert(path).second) reply_.reads.add(path, run_.start);
  }

  void watch_reads() {
    for (const std::string& listed : record_.read) {
      const std::string path = join_path(folder_, listed);
      if (is_scratch(path)) continue;
      const std::string plain = absolute_path(path);
      for (const std::string& folder : searched_) {
        if (is_within(plain, folder)) names_.insert(relative_path(plain, folder));
      }
      if (!is_systems(path) && in_key_.contains(real_path(path))) {
        check_age(path);
        continue;
      }
      const bool is_there = is_file(path);
      reply_.reads.is_whole &= is_there;
      watch(path);
      const auto text = is_there ? read_file(path) : Error{};
      const HeaderTests tests = text ? header_tests_of(*text) : HeaderTests();
      reply_.reads.is_whole &= !tests.has_computed_name;
      for (const std::string& name : tests.names) {
        asked_.insert(name);
        watch(join_path(parent_path(path), name));
      }
    }
  }

  /// Each name that was found in one folder may come to another. Its first missing part there is watched.
  void watch_rivals() {
    std::set<std::string> present;
    for (const std::string& folder : searched_) {
      for (const std::string& name : names_) {
        std::string path = folder;
        bool is_there = true;
        for (const std::string_view part : split(name, '/')) {
          path = join_path(path, part);
          is_there = present.contains(path) || (!watched_.contains(path) && status_of(path));
          if (!is_there) break;
          present.insert(path);
        }
        is_there ? check_age(path) : watch(path);
      }
      for (const std::string& name : asked_) watch(join_path(folder, name));
    }
  }

  void watch_programs() {
    watch(join_path(absolute_path("."), find_program(run_.session.compiler)));
    if (run_.driver.nvcc.empty()) return;
    watch(run_.driver.nvcc);
    const std::string folder = join_path(folder_, record_.nvcc_folder);
    for (const std::string_view part : split(nvcc_parts, ' ')) watch(join_path(folder, part));
  }

  /// Options that glyphcc does not know may name files: plugins, specs, profiles.
  void watch_named_files() {
    for (std::string word : words_of(run_.driver)) {
      std::ranges::replace_if(word, [](char c) { return c == '=' || c == ',' || c == '@'; }, '\0');
      for (const std::string_view piece : split(word, '\0')) {
        const std::string path = join_path(folder_, piece);
        if (is_file(path) && !in_key_.contains(real_path(path))) watch(path);
      }
    }
  }

  /// The key has the headers as they were loaded, which was before the compiler started.
  [[nodiscard]] bool is_unit_unchanged() const {
    const Flags flags{.charsets = run_.session.charsets};
    return std::ranges::all_of(run_.unit.files, [&](const File& file) {
      const auto is_its_buffer = [&](const Source& one) {
        return real_path(one.name) == real_path(file.name);
      };
      if (file.role != File::Role::header || !file.on_disk ||
          std::ranges::any_of(run_.session.buffers, is_its_buffer))
        return true;
      const auto text = read_text(file.name, flags.charset_of(file.name), run_.session.limits.file_size);
      return text && *text == file.text;
    });
  }

  const RecordedRun& run_;
  const Record& record_;
  Reply& reply_;
  const std::string folder_;
  std::set<std::string> in_key_, searched_, system_, names_, asked_, watched_;
};

}  // namespace

std::optional<std::string> known_beforehand(const DriverCommand& driver, const Job& job, const Unit& unit) {
  const Strings words = words_of(driver);
  const auto asks_machine = [](const std::string& word) {
    return word == "native" || word.ends_with("-arch=native") || word.ends_with("-architecture=native");
  };
  if (std::ranges::any_of(words, reads_clock) || std::ranges::any_of(words, asks_machine) ||
      std::ranges::any_of(unit.files, reads_clock, &File::text))
    return std::nullopt;
  Strings parts = {wire::encode(driver), absolute_path("."), real_path(find_program(driver.session.compiler)),
                   job.keeps_text ? "kept" : "", job.keeps_ptx ? "ptx" : ""};
  Strings variables = environment_entries();
  std::erase_if(variables,
                [](std::string_view entry) { return !is_obeyed(entry.substr(0, entry.find('='))); });
  sort_unique(variables);
  extend(parts, variables);
  for (const File& file : unit.files) {
    extend(parts, {file.name, file.on_disk ? real_path(file.name) : "", digest(file.text)});
    for (const Include& include : file.lexed.includes) parts.push_back(wire::encode(include.target));
  }
  return wire::encode(parts);
}

void add_dependencies(const RecordedRun& run, Reply& reply) {
  const Record record = read_record(run.session);
  Tracker(run, record, reply).track();
}

}  // namespace glyphcc
