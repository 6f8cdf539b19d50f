// Lays out the search path as GCC does, and looks for headers on it, in memory and on disk.
#include "unit/header_search.h"

#include <algorithm>
#include <array>

#include "os/paths.h"
#include "unit/host_headers.h"
#include "unit/stand_ins.h"

namespace glyphcc {

using Kind = HeaderSearch::Found::Kind;

HeaderSearch::HeaderSearch(const UnitRequest& request) : request_(request) {
  for (const Source& header : request.headers) {
    by_name_.emplace(header.name, &header);
    if (request.environment.lookup == Lookup::nvrtc) continue;
    std::string place = absolute_path(header.name);
    by_place_.emplace(place, &header);
    for (bool is_new = true; is_new && place.size() > 1; place = parent_path(place)) {
      is_new = !given_folders_.contains(parent_path(place));
      given_folders_[parent_path(place)].push_back(file_name(place));
    }
  }
  for (const Source& buffer : request.buffers) buffers_.emplace(real_path(buffer.name), &buffer);
  for (const std::string& folder : request.environment.toolkit_dirs)
    real_toolkit_dirs_.push_back(real_path(folder));
  lay_out_folders();
}

// A folder is searched only at its first place, and a system folder only among the system's.
void HeaderSearch::lay_out_folders() {
  struct Entry {
    std::string path, real;
  };
  std::array<std::vector<Entry>, 4> lists;
  auto& [quote, include, system, after] = lists;
  std::unordered_set<std::string> named;
  std::string last_quote;
  for (const SearchFolder& folder : request_.flags.preprocessing.folders) {
    const bool on_disk = is_folder(folder.path.empty() ? "." : folder.path);
    if (folder.kind == SearchFolder::Kind::quote) last_quote = real_path(folder.path);
    if (!on_disk && !is_given_folder(folder.path) && buffers_.empty()) continue;
    const std::string& real = *named.insert(real_path(folder.path)).first;
    lists[static_cast<size_t>(folder.kind)].push_back({folder.path, real});
  }
  for (size_t index = 0; index < real_toolkit_dirs_.size(); ++index) {
    if (!named.contains(real_toolkit_dirs_[index]))
      system.push_back({request_.environment.toolkit_dirs[index], real_toolkit_dirs_[index]});
  }

  const auto drop_repeats = [](std::vector<Entry>& list, std::unordered_set<std::string>& seen) {
    std::erase_if(list, [&](const Entry& entry) { return !seen.insert(entry.real).second; });
  };
  std::unordered_set<std::string> of_system;
  drop_repeats(system, of_system);
  drop_repeats(after, of_system);
  std::unordered_set<std::string> seen = of_system;
  drop_repeats(include, seen);
  // The quote folder that was named last goes too, if it would be searched twice in a row.
  if (!include.empty() && last_quote == include.front().real) quote.pop_back();
  drop_repeats(quote, of_system);

  first_angled_ = quote.size();
  first_system_ = quote.size() + include.size();
  first_after_ = first_system_ + system.size();
  for (const std::vector<Entry>& list : lists) {
    for (const Entry& entry : list) folders_.push_back({entry.path, is_toolkit_path(entry.real)});
  }
  first_last_ = folders_.size();
  for (const std::string& folder : request_.environment.last_folders) folders_.push_back({folder});
}

bool HeaderSearch::is_searched(size_t index, std::string_view name) const {
  return index < first_last_ || (index < folders_.size() && !is_well_known_header(name));
}

bool HeaderSearch::is_toolkit_path(const std::string& path) const {
  if (real_toolkit_dirs_.empty()) return false;
  return is_within_any(real_path(path), real_toolkit_dirs_);
}

std::string HeaderSearch::place_of(const std::string& path) const {
  if (by_place_.empty()) return {};
  // As on disk, `..` leads only out of a folder that is there.
  for (size_t at = path.find("/.."); at != std::string::npos; at = path.find("/..", at + 1)) {
    const std::string folder = path.substr(0, at);
    if (!given_folders_.contains(absolute_path(folder)) && !is_folder(folder + '/')) return {};
  }
  return absolute_path(path);
}

bool HeaderSearch::is_given_folder(const std::string& folder) const {
  return given_folders_.contains(place_of(folder));
}

Strings HeaderSearch::names_in(const std::string& folder) const {
  Strings names = list_folder(folder);
  if (is_given_folder(folder)) extend(names, given_folders_.at(absolute_path(folder)));
  return names;
}

const Source* HeaderSearch::buffer(const std::string& path) const {
  const auto found = buffers_.empty() ? buffers_.end() : buffers_.find(real_path(path));
  return found == buffers_.end() ? nullptr : found->second;
}

HeaderSearch::Found HeaderSearch::given(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? Found() : Found{Kind::users, name, found->second, 0};
}

HeaderSearch::Found HeaderSearch::given_at(const std::string& path) const {
  const auto found = by_place_.find(place_of(path));
  return found == by_place_.end() ? Found() : given(found->second->name);
}

HeaderSearch::Found HeaderSearch::at(const std::string& path) const {
  if (Found found = given_at(path); found.given) return found;
  const auto [known, is_new] = on_disk_.try_emplace(path);
  if (is_new) known->second = is_file(path) || buffer(path);
  return known->second ? Found{Kind::users, path, nullptr, 0} : Found();
}

HeaderSearch::Found HeaderSearch::try_path(const std::string& path, Strings* tried) const {
  if (tried) tried->push_back(path);
  return at(path);
}

HeaderSearch::Found HeaderSearch::find_in_folders(size_t first, const std::string& name,
                                                  Strings* tried) const {
  for (size_t index = first;; ++index) {
    if (index == first_after_ && request_.environment.stand_ins != StandIns::none && find_stand_in(name))
      return {Kind::stand_in, name};
    if (!is_searched(index, name)) return {};
    Found found =
        try_path(join_path(folders_[index].path, name), folders_[index].is_toolkit ? nullptr : tried);
    if (found.kind == Kind::nothing) continue;
    const bool leaves_toolkit = contains(name, "..") && !is_toolkit_path(found.path);
    if (folders_[index].is_toolkit && !leaves_toolkit) found.kind = Kind::toolkits;
    found.resume = index + 1;
    return found;
  }
}

HeaderSearch::Found HeaderSearch::find(std::string_view includer, Resume resume, const Include& include,
                                       Strings* tried) const {
  const std::string& name = include.name;
  const bool is_absolute = glyphcc::is_absolute(name);
  if (include.is_next() && resume && !is_absolute) return find_in_folders(*resume, name, tried);

  const bool looks_beside =
      !include.angled && !is_absolute && !request_.flags.passes(Option::no_source_include);
  const std::string beside = looks_beside ? join_path(parent_path(includer), name) : "";
  if (Found found = looks_beside ? given_at(beside) : Found(); found.given) return found;
  if (Found found = given(name); found.given) return found;
  if (is_absolute) {
    Found found = try_path(name, tried);
    if (found.kind == Kind::users && !found.given && is_toolkit_path(name)) found.kind = Kind::toolkits;
    found.resume.reset();
    return found;
  }
  if (Found found = looks_beside ? try_path(beside, tried) : Found(); found.kind != Kind::nothing)
    return found;
  return find_in_folders(include.angled ? first_angled_ : 0, name, tried);
}

Strings paths_searched(const Unit& unit, const UnitRequest& request) {
  const HeaderSearch search(request);
  Strings paths;
  for (const SearchFolder& folder : request.flags.preprocessing.folders) {
    if (!is_folder(folder.path)) paths.push_back(folder.path);  // It would be searched if it appeared.
  }
  for (const File& file : unit.files) {
    if (file.role == File::Role::header && file.on_disk) paths.push_back(file.name);
    const auto add = [&](const Include& include) {
      if (include.name.empty() || include.reach == Reach::never) return;
      if (!include.is_next()) search.find(file.name, {}, include, &paths);
      for (size_t first = 0; include.is_next() && first < search.folders().size(); ++first)
        search.find(file.name, first, include, &paths);
    };
    for (const Include& include : file.lexed.includes) add(include);
    for (const Choice& choice : file.choices) add(choice.header);
  }
  sort_unique(paths);
  return paths;
}

}  // namespace glyphcc
