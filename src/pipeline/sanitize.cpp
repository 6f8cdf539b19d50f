// Makes an ASCII copy of one file.
#include "pipeline/sanitize.h"

#include <algorithm>

#include "base/policy.h"
#include "explain/locator.h"
#include "os/paths.h"
#include "pipeline/steps.h"
#include "unit/unseen_macros.h"

namespace glyphcc {
namespace {

Environment unknown_compiler(const Source& source, const Flags& flags) {
  const bool opencl = flags.is_opencl(source.name);
  return {.prelude = concat(
              opencl ? "#undef __cplusplus\n#define __OPENCL_VERSION__ 300\n" : "#define __CUDACC__ 1\n",
              "#define assert(e) #e\n"),
          .flags_unknown = true};
}

/// A header is sanitized apart from this file, so what this file needs of it must be said.
void note_demands(Unit& unit, const SanitizeOptions& options, SanitizedFile& result) {
  for (FileIndex index = main_file + 1; unit.files.has(index); ++index) {
    File& header = unit.files[index];
    if (header.role != File::Role::header) continue;
    const auto concerns_this_file = [](const Finding& finding) {
      return finding.check == Check::mangled_collision || finding.check == Check::mangled_text ||
             finding.check == Check::escaped_literal || finding.check == Check::unmangled_name;
    };
    std::erase_if(header.lexed.findings, std::not_fn(concerns_this_file));
    const auto start = [](const Replacement& respelling) { return respelling.range.begin; };
    std::erase_if(header.lexed.findings, [&](const Finding& finding) {
      return !options.whole_tree &&
             std::ranges::binary_search(header.respellings, finding.range.begin, {}, start);
    });
    for (const Replacement& respelling : header.respellings) {
      result.demands.emplace_back(real_path(header.name), respelling);
      if (options.whole_tree) continue;
      header.lexed.findings.push_back(
          {Check::literal_encoding, respelling.range,
           concat("'", unit.files.front().name,
                  "' makes this literal wide or a string of names, which sanitizing one file at a time ",
                  "would get wrong; sanitize the folder that holds both")});
    }
  }
}

}  // namespace

Result<SanitizedFile> sanitize_file(Source source, const Flags& flags, Executor& executor,
                                    const SanitizeOptions& options) {
  const bool clean = source.charset.empty() && flags.charset_of(source.name).empty() &&
                     is_clean(source.bytes) && options.replacements.empty();
  if (clean && (!options.follow_includes || !contains(source.bytes, "include")))
    return SanitizedFile{std::move(source.bytes)};

  UnitRequest request{.flags = flags, .environment = unknown_compiler(source, flags)};
  request.environment.headers_only_for_unicode = !options.follow_includes;
  request.main.name = source.name;
  UnitRequest first = request;
  first.main = std::move(source);
  // The map takes more memory than the text, and is needed only to rewrite that further.
  auto unit = load_unit(std::move(first), options.replacements.empty() ? Mapping::drop : Mapping::keep);
  if (unit && needs_preprocessor(*unit, request.environment)) {
    request.main.bytes = "\uFEFF" + unit->files.front().text;  // The mark says that it is decoded already.
    request.flags.limits.file_size = UINT32_MAX;
    unit = preprocess(request, executor);
  }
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
  result.exports_literal = std::ranges::any_of(main.lexed.literals, &Literal::in_macro);
  note_demands(*unit, options, result);
  if (clean) {  // Only what it does with its headers' text can matter.
    std::erase_if(main.lexed.findings, [](const Finding& finding) {
      return finding.check != Check::mangled_text && finding.check != Check::non_ascii_include &&
             finding.check != Check::unmangled_name;
    });
  }
  warn_of_unseen_macros(*unit);
  result.diagnostics = Locator(*unit).findings();
  apply_warning_flags(flags.warnings, result.diagnostics);

  std::vector<Replacement> more = options.replacements;
  extend(more, main.respellings);
  if (clean) {
    result.text = std::move(main.text);
  } else {
    result.text =
        more.empty() ? std::move(main.lexed.output.text) : rewrite(main.text, main.lexed.output, more).text;
  }
  return result;
}

}  // namespace glyphcc
