#include "backends/nvcc/survey.h"

#include <algorithm>

#include "support/paths.h"

namespace glyphcc {

UnitRequest survey_request(Source main, Flags flags, const Session& session) {
  Environment environment{.toolkit_dirs = session.toolkit_dirs, .flags_unknown = true};
  if (flags.standard == "c++20" || flags.standard == "c++23") environment.standard = flags.standard;
  // A host compiler is told of the toolkit as of any library. Its headers are many, and all ASCII.
  for (const Strings* folders : {&flags.include_dirs, &flags.system_dirs}) {
    for (const std::string& folder : *folders) {
      if (folder == "/usr/include" || is_file(join_path(folder, "crt/host_defines.h")))
        environment.toolkit_dirs.push_back(folder);
    }
  }
  flags.system_dirs.emplace_back("/usr/local/include");
  flags.style = Style::mangled;
  flags.charsets.insert(flags.charsets.begin(), session.charsets.begin(), session.charsets.end());
  flags.limits = session.limits;
  return {std::move(main), {}, session.buffers, std::move(flags), std::move(environment)};
}

Result<Unit> survey(const UnitRequest& request,
                    const std::function<Result<Unit>(const UnitRequest&)>& follow) {
  auto unit = load_unit(request);
  if (unit && has_computed_include(*unit)) unit = follow(request);
  if (!unit) return unit;
  for (File& file : unit->files) {
    std::erase_if(file.lexed.findings,
                  [](const Finding& finding) { return !concerns_native_compilers(finding.check); });
  }
  return unit;
}

bool concerns_native_compilers(Check check) {
  using enum Check;
  constexpr Check others[] = {character_too_large, literal_encoding, line_path,       unreadable_header,
                              include_depth,       mangled_text,     escaped_literal, backslash_space};
  return std::ranges::count(others, check) == 0;
}

bool has_computed_include(const Unit& unit) {
  return std::ranges::any_of(unit.files, [](const File& file) { return file.lexed.traits.computed_include; });
}

bool is_doubtful(const File& file, const Finding& finding) {
  return info(finding.check).severity == Severity::error &&
         std::max(file.reach, finding.reach) != Reach::always;
}

}  // namespace glyphcc
