// Makes an ASCII copy of one file.
#include "pipeline/sanitize.h"

#include <algorithm>

#include "base/policy.h"
#include "explain/locator.h"
#include "explain/parse/command.h"
#include "explain/parse/standard_names.h"
#include "options/sources.h"
#include "os/files.h"
#include "os/paths.h"
#include "pipeline/steps.h"
#include "source/kernels.h"
#include "unit/host_headers.h"
#include "unit/macros/flows.h"
#include "unit/macros/kept_text.h"
#include "unit/macros/unseen_macros.h"

namespace glyphcc {
namespace {

Environment unknown_compiler(const Source& source, const Flags& flags) {
  const bool opencl = flags.is_opencl(source.name);
  return {.prelude = concat(
              opencl ? "#undef __cplusplus\n#define __OPENCL_VERSION__ 300\n" : "#define __CUDACC__ 1\n",
              // These are the copy's compiler's to expand.
              "#define __FILE__ __FILE__\n#define __DATE__ __DATE__\n#define __TIME__ __TIME__\n"),
          .flags_unknown = true,
          .may_be_for_host =
              source_kind(source.name) == SourceKind::host && flags.language == Language::unstated};
}

/// A header is sanitized apart from this file, so what this file needs of it must be said.
void note_demands(Unit& unit, const SanitizeOptions& options, SanitizedFile& result) {
  for (FileIndex index = main_file + 1; unit.files.has(index); ++index) {
    File& header = unit.files[index];
    if (header.role != File::Role::header) continue;
    if (header.is_library && is_within_any(header.name, system_folders())) {  // It is never sanitized.
      header.lexed.findings.clear();
      continue;
    }
    const auto concerns_this_file = [](const Finding& finding) {
      return finding.check == Check::mangled_collision || finding.check == Check::mangled_text ||
             finding.check == Check::escaped_literal || finding.check == Check::unmangled_name ||
             finding.check == Check::unmangled_header || finding.check == Check::unseen_macro;
    };
    std::erase_if(header.lexed.findings, std::not_fn(concerns_this_file));
    const auto start = [](const Replacement& respelling) { return respelling.range.begin; };
    std::erase_if(header.lexed.findings, [&](const Finding& finding) {
      return !options.tree && std::ranges::binary_search(header.respellings, finding.range.begin, {}, start);
    });
    for (const Replacement& respelling : header.respellings) {
      result.demands.emplace_back(real_path(header.name), respelling);
      if (options.tree) continue;
      header.lexed.findings.push_back(
          {Check::literal_encoding, respelling.range,
           concat("'", unit.files.front().name,
                  "' makes this literal wide or a string of names, which sanitizing one file at a time ",
                  "would get wrong; sanitize the folder that holds both")});
    }
  }
}

bool misses_header(const Unit& unit) {
  return unit.has_headers && std::ranges::any_of(unit.files, [](const File& file) {
           return std::ranges::any_of(file.lexed.includes, is_unseen);
         });
}

/// Whether the main file has device code that only a macro shows to be so.
bool has_device_macro(const Unit& unit) {
  if (std::ranges::none_of(unit.files, has_device_code, &File::text)) return false;
  const PerFile<Outline> outlines = outlines_of(unit.files);
  const auto marks_device = [](const Word& word) { return is_device_keyword(word.text); };
  const Flows flows(definitions_of(outlines), {Sink::Kind::unseen, {}, marks_device});
  return std::ranges::any_of(outlines.front().code,
                             [&](const Word& word) { return flows.holds_harmed(word); });
}

/// The unit of `request`, whose main file is `source`, after the preprocessor if it needs that.
Result<Unit> studied(Source source, UnitRequest request, Executor& executor, const SanitizeOptions& options) {
  // The map takes more memory than the text, and is needed only to rewrite that further.
  const Mapping mapping = options.replacements.empty() ? Mapping::drop : Mapping::keep;
  request.main.name = source.name;
  UnitRequest first = request;
  first.main = std::move(source);
  auto unit =
      load_unit(std::move(first), mapping, options.follow_includes ? Headers::always : Headers::for_unicode);
  const auto has_unicode = [](const File& file) { return file.lexed.has_unicode(); };
  if (!unit) return unit;
  const bool searches_further = misses_header(*unit) && std::ranges::any_of(unit->files, has_unicode);
  const File& main = unit->files.front();
  const bool is_for_device =
      main.lexed.exec_charset.is_compilers && has_unicode(main) && has_device_macro(*unit);
  if (!searches_further && !is_for_device && !needs_preprocessor(*unit, request.environment)) return unit;
  request.environment.may_be_for_host &= !is_for_device;
  request.main.bytes = "\uFEFF" + main.text;  // The mark says that it is decoded already.
  request.flags.limits.file_size = UINT32_MAX;
  if (searches_further) {
    request.environment.last_folders = options.last_folders();
    extend(request.environment.last_folders, system_folders());
  }
  if (searches_further || is_for_device) unit = load_unit(request);
  return unit && needs_preprocessor(*unit, request.environment) ? preprocess(request, executor) : unit;
}

/// Whether a name is built in, or is a word of one of the system's headers that the unit includes.
bool is_library_name(std::string_view name, const Unit& unit,
                     std::optional<std::set<std::string, std::less<>>>& words) {
  if (is_built_in_name(name)) return true;
  if (words) return words->contains(name);
  std::set<std::string> paths;
  for (const File& file : unit.files) {
    for (const Include& include : file.lexed.includes) {
      if (!is_well_known_header(include.name)) continue;
      for (const std::string& folder : system_folders()) paths.insert(join_path(folder, include.name));
    }
  }
  words.emplace();
  for (const std::string& path : paths) {
    if (const auto text = read_file(path))
      for_each_name(*text, [&](std::string_view word, SourceRange) { words->emplace(word); });
  }
  return words->contains(name);
}

}  // namespace

const Strings& system_folders() {
  static const auto found = host_folders({.language = Language::cxx}, {});
  static const Strings none;
  return found ? *found : none;
}

Result<SanitizedFile> sanitize_file(Source source, const Flags& flags, Executor& executor,
                                    const SanitizeOptions& options) {
  const bool clean = source.charset.empty() && flags.charset_of(source.name).empty() &&
                     is_clean(source.bytes) && options.replacements.empty();
  if (clean && (!options.follow_includes || !contains(source.bytes, "include")))
    return SanitizedFile{std::move(source.bytes)};

  UnitRequest request{.flags = flags, .environment = unknown_compiler(source, flags)};
  auto unit = studied(std::move(source), std::move(request), executor, options);
  if (!unit) return unit.error();

  SanitizedFile result;
  File& main = unit->files.front();
  for (const Include& include : main.lexed.includes) {
    if (is_ascii(include.name)) continue;
    if (include.computed) {
      main.lexed.findings.push_back(
          {Check::non_ascii_include, include.range,
           concat("a macro gives the name '", include.name, "', which will be escaped and ",
                  "then not found; include it directly, or rename it")});
      continue;
    }
    if (const size_t at = include.range.in(main.text).find(include.name); at != std::string_view::npos) {
      const SourceOffset begin = include.range.begin + at;
      result.non_ascii_includes.push_back({{begin, begin + include.name.size()}, include.name});
    }
    const bool renamed = std::ranges::any_of(options.replacements, [&](const Replacement& one) {
      return include.range.contains(one.range.begin);
    });
    if (renamed) continue;
    main.lexed.findings.push_back(
        {Check::non_ascii_include, include.range,
         "a header's name cannot be escaped, so this one stays as it is; sanitize the folder that "
         "holds the header, or rename it"});
  }
  result.names = unit->names;
  result.files = dependencies(*unit);
  keep_text(*unit,
            [&](const File& file) { return options.tree && options.tree->contains(real_path(file.name)); });
  std::optional<std::set<std::string, std::less<>>> words;
  find_unseen_macros(*unit, [&](std::string_view name) { return is_library_name(name, *unit, words); });
  // To a compiler, a universal character name is the character itself.
  if (flags.style == Style::mangled) {
    find_command_line_macros(*unit, options.settled_macros, options.build_macros);
  } else {
    for (File& file : unit->files)
      std::erase_if(file.lexed.findings,
                    [](const Finding& one) { return one.check == Check::unmangled_header; });
  }
  note_demands(*unit, options, result);
  if (clean) {  // Only what it does with its headers' text can matter.
    std::erase_if(main.lexed.findings, [](const Finding& finding) {
      return !info(finding.check).is_refusal && finding.check != Check::non_ascii_include;
    });
  }
  result.diagnostics = Locator(*unit).findings();
  apply_warning_flags(flags.warnings, result.diagnostics);

  std::vector<Replacement> more = options.replacements;
  extend(more, main.respellings);
  extend(more, main.expansions);
  if (clean && more.empty()) {
    result.text = std::move(main.text);
  } else {
    result.text =
        more.empty() ? std::move(main.lexed.output.text) : rewrite(main.text, main.lexed.output, more).text;
  }
  return result;
}

}  // namespace glyphcc
