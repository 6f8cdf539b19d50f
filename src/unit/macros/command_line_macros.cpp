// Compares the names of a file and of its conditions with those on the command line.
#include "unit/macros/command_line_macros.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "unit/macros/conditions.h"

namespace glyphcc {
namespace {

using Names = std::unordered_set<std::string_view>;

/// Adds a finding at the first use of each non-ASCII name that one of `macros` has too. Gives those names.
Names report_names_of(const Strings& macros, Normalized& lexed) {
  std::unordered_map<std::string, std::string_view> givers;
  for (const std::string& macro : macros) {
    for (const Name& name : normalize(macro, {.mapping = Mapping::drop}).names)
      givers.emplace(name.spelling, macro);
  }
  Names reported;
  for (const Name& name : lexed.names) {
    if (is_ascii(name.spelling) || !givers.contains(name.spelling)) continue;
    const std::string_view macro = givers.at(name.spelling);
    reported.insert(name.spelling);
    lexed.findings.push_back(
        {Check::mangled_macro, name.first,
         concat("the compilation database has -D", macro, ", whose '", name.spelling,
                "' is another name in the copy; have the build give -D",
                normalize(std::string(macro), {.mapping = Mapping::drop}).output.text, " in its place")});
  }
  return reported;
}

}  // namespace

void find_command_line_macros(Unit& unit, const std::set<std::string, std::less<>>& settled,
                              const std::function<Strings()>& build_macros) {
  const auto has_names = [](const File& file) { return !file.lexed.names.empty(); };
  if (std::ranges::none_of(unit.files, has_names)) return;
  File& main = unit.files.front();
  const Strings of_build = build_macros();
  const Names refused = report_names_of(of_build, main.lexed);
  if (!contains(main.text, "if")) return;
  const PerFile<Outline> outlines = outlines_of(unit.files, Outline::Parts::directives);
  std::set<std::string, std::less<>> own;
  Names given;  // By -D. A file's own definition may be in a branch that is not taken, or come too late.
  for (const FileIndex index : outlines.indices()) {
    if (!unit.files[index].is_option()) add_settled_macros(outlines[index], own);
    if (unit.files[index].role != File::Role::macro) continue;
    for (const Definition& definition : outlines[index].definitions) {
      given.insert(definition.name);
      for (const Word& word : definition.own_words()) given.insert(word.text);
    }
  }
  Names built;
  for (const std::string_view macro : of_build) built.insert(macro.substr(0, macro.find_first_of("=(")));
  const auto is_settled = [&](std::string_view name) { return settled.contains(name) || own.contains(name); };
  const auto is_open = [&](std::string_view name) {
    return (given.contains(name) || !is_settled(name)) && !refused.contains(name) &&
           !built.contains(escape_name(name));
  };
  std::set<SourceOffset> reported;  // A header that is not found may have been blamed already.
  for (const Finding& finding : main.lexed.findings) reported.insert(finding.range.begin);
  for_each_tested_name(outlines, is_open, [&](FileIndex file, const Word& word, std::string_view name) {
    if (file != main_file || !reported.insert(word.range.begin).second) return;
    const std::string loss =
        concat("'", name, "' here, and the copy would not see that; have the build give -D",
               escape_name(name), " in its place");
    main.lexed.findings.push_back(
        {Check::mangled_macro, word.range,
         is_settled(name) ? concat("-D gives ", loss)
                          : concat("only -D can define ", loss,
                                   ", or define it in a file that is compiled and sanitized with this one")});
  });
}

}  // namespace glyphcc
