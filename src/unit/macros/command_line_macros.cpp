// Compares the names of a file and of its conditions with those on the command line.
#include "unit/macros/command_line_macros.h"

#include <algorithm>
#include <unordered_set>

#include "unit/macros/conditions.h"

namespace glyphcc {
namespace {

using Names = std::unordered_set<std::string_view>;

void report_spelled_names(const BuildMacros& build, Normalized& lexed) {
  for (const Name& name : lexed.names) {
    const auto found = build.spelled.find(name.spelling);
    if (found == build.spelled.end()) continue;
    const std::string& macro = found->second;
    lexed.findings.push_back(
        {Check::mangled_macro, name.first,
         concat("the compilation database has -D", macro, ", whose '", name.spelling,
                "' is another name in the copy; have the build give -D",
                normalize(macro, {.mapping = Mapping::drop}).output.text, " in its place")});
  }
}

}  // namespace

BuildMacros::BuildMacros(const Strings& texts) {
  for (const std::string& text : texts) {
    const auto note = [&](std::string_view word) {
      if (!is_ascii(word) && is_identifier(word)) spelled.emplace(word, text);
    };
    const std::string directive = Macro{text}.directive();
    const Outline outline = outline_of(directive);
    for (const Definition& definition : outline.definitions) {
      defined.emplace(definition.name);
      note(definition.name);
      for (const Word& word : definition.own_words()) note(word.text);
    }
  }
}

void find_command_line_macros(Unit& unit, const std::set<std::string, std::less<>>& settled,
                              const std::function<const BuildMacros&()>& build_macros) {
  const auto has_names = [](const File& file) { return !file.lexed.names.empty(); };
  if (std::ranges::none_of(unit.files, has_names)) return;
  File& main = unit.files.front();
  const BuildMacros none;
  const BuildMacros& build = build_macros ? build_macros() : none;
  report_spelled_names(build, main.lexed);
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
  const auto is_settled = [&](std::string_view name) { return settled.contains(name) || own.contains(name); };
  const auto is_open = [&](std::string_view name) {
    return (given.contains(name) || !is_settled(name)) && !build.spelled.contains(std::string(name)) &&
           !build.defined.contains(escape_name(name));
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
