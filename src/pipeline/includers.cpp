// Loads the files that may include a header, the nearest first, and estimates what each costs to compile.
#include "pipeline/includers.h"

#include <algorithm>

#include "options/sources.h"
#include "os/paths.h"
#include "pipeline/prepare.h"
#include "pipeline/steps.h"

namespace glyphcc {
namespace {

/// So many more files are loaded once an includer is known, in the hope of a cheaper one.
constexpr size_t most_further_files = 128;

/// Roughly the bytes that a compiler parses. Those of the libraries are not loaded, and have a flat rate.
uint64_t cost_of(const Unit& unit) {
  uint64_t cost = 0;
  Strings libraries;
  for (const File& file : unit.files) {
    cost += file.text.size();
    for (const Include& include : file.lexed.includes) {
      if (!include.target.file) libraries.push_back(include.name);
    }
  }
  sort_unique(libraries);
  for (const std::string& name : libraries)
    cost += is_listed(name.substr(0, name.find('/')), "thrust cub cuda") ? 2 << 20 : 128 << 10;
  return cost;
}

/// Whether the preprocessor comes to `header`, with the flags of the file at `path`.
bool reaches(const std::string& path, const std::string& header, const Includers::Search& search,
             Executor& executor) {
  const auto job = search.make_job(path);
  const auto prepared = job ? prepare_for_checks(*job, executor) : job.error();
  const auto unit = prepared ? preprocess(prepared->request, executor) : prepared.error();
  return unit && std::ranges::any_of(unit->files, [&](const File& file) {
           return file.on_disk && file.is_live({}) && real_path(file.name) == header;
         });
}

}  // namespace

const Includers::Known& Includers::load(const std::string& path, const Search& search) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = known_.try_emplace(path);
  auto job = is_new ? search.make_job(path) : Error{};
  const auto unit =
      job ? load_unit({std::move(job->main), {}, std::move(job->buffers), std::move(job->flags)},
                      Mapping::drop)
          : job.error();
  if (!unit) return entry->second;
  entry->second.cost = cost_of(*unit);
  for (const File& file : unit->files) {
    if (file.on_disk) entry->second.files[real_path(file.name)] |= file.reach == Reach::always;
  }
  return entry->second;
}

std::string Includers::among(Strings paths, const std::string& header, const Search& search,
                             Executor& executor) {
  std::erase_if(paths, [&](const std::string& path) {
    const SourceKind kind = source_kind(path);
    return kind != SourceKind::kernel && (kind != SourceKind::host || !search.project.has_entry(path));
  });
  std::ranges::sort(paths, {}, [&](const std::string& path) {
    return std::tuple<bool, ptrdiff_t, const std::string&>(
        source_kind(path) == SourceKind::host, path.begin() - std::ranges::mismatch(path, header).in1, path);
  });
  std::vector<std::tuple<bool, uint64_t, std::string>> found;
  for (size_t index = 0, end = paths.size(); index < end && !(executor.cancelled && *executor.cancelled);
       ++index) {
    const Known& known = load(paths[index], search);
    if (!known.files.contains(header)) continue;
    found.emplace_back(source_kind(paths[index]) == SourceKind::host, known.cost, paths[index]);
    end = std::min(end, index + most_further_files);
  }
  std::ranges::sort(found);
  for (const auto& [is_host, cost, path] : found) {
    if (load(path, search).files.at(header) || reaches(path, header, search, executor)) return path;
  }
  return {};
}

std::string Includers::find(const std::string& header, const Search& search, Executor& executor) {
  std::string found;
  const auto is_among = [&](const Result<Strings>& paths) {
    return paths && !(found = among(*paths, real_path(header), search, executor)).empty();
  };
  if (is_among(search.first) || is_among(search.project.database_files(header))) return found;

  // Outside the roots nothing is walked: the header may lie in a home folder, or in /tmp.
  std::string folder = parent_path(absolute_path(header));
  Strings beside = list_folder(folder);
  for (std::string& path : beside) path = join_path(folder, path);
  if (is_among(beside)) return found;
  while (folder.size() > 1 && is_within_any(folder, search.roots) &&
         !is_among(find_sources(folder, search.project, FolderSearch::readable_sources)))
    folder = parent_path(folder);
  return found;
}

}  // namespace glyphcc
