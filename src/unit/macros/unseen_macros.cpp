// Finds the conditions and the calls that may depend on a macro which no file in sight defines.
#include "unit/macros/unseen_macros.h"

#include <algorithm>
#include <unordered_set>

#include "source/code.h"
#include "source/tokens.h"
#include "text/lines.h"
#include "unit/host_headers.h"
#include "unit/macros/conditions.h"
#include "unit/macros/flows.h"
#include "unit/macros/hazards.h"

namespace glyphcc {
namespace {

using Names = std::unordered_set<std::string_view>;

/// For each file, the place from which on an unseen header may have been read, and that header's include.
PerFile<std::pair<SourceOffset, const Include*>> after_unseen_headers(const Unit& unit) {
  PerFile<std::pair<SourceOffset, const Include*>> places(unit.files.size(), {SourceOffset::max(), nullptr});
  const Include* unseen = nullptr;
  PerFile<uint8_t> is_entered(unit.files.size());
  const std::function<void(FileIndex)> enter = [&](FileIndex index) {
    if (std::exchange(is_entered[index], 1) != 0) return;
    if (unseen) places[index] = {{}, unseen};
    for (const Include& include : unit.files[index].lexed.includes) {
      // A library that is installed has all that it needs.
      const bool is_optional = unit.files[index].is_library && include.reach != Reach::always;
      if (!unseen && is_unseen(include) && !is_optional) unseen = &include;
      if (include.target.file && !include.is_test()) enter(*include.target.file);
      if (unseen && !places[index].second) places[index] = {include.range.end, unseen};
    }
  };
  for (const FileIndex index : unit.files.indices()) {
    if (unit.files[index].role == File::Role::forced_include) enter(index);
  }
  enter(main_file);
  return places;
}

/// The names that are called unqualified, and that nothing in sight declares.
class Census {
 public:
  void add(Words words) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (!is_identifier(words[at].text)) continue;
      const std::string_view before = at == 0 ? "(" : words[at - 1].text;
      if (is_listed(before, ". -> ::") && !is_declaration(words, at)) continue;
      const bool is_called = at + 1 < words.size() && words[at + 1].text == "(";
      (is_called && !is_declaration(words, at) ? called : known).insert(words[at].text);
    }
  }

  Names called;
  Names known;  ///< Macros, functions, types and variables.

 private:
  /// Whether the word at `at`, which a parenthesis may follow, is being declared.
  static bool is_declaration(Words words, size_t at) {
    const std::string_view before = at == 0 ? "(" : words[at - 1].text;
    if (looks_like_macro(before) && looks_like_macro(words[at].text)) return false;
    if (is_name(before)) return !is_listed(before, "return else do case throw co_return");
    const auto word = [&](size_t index) { return index < words.size() ? words[index].text : ""; };
    size_t after_type = at + 3;  // Of the first parameter.
    while (word(after_type) == "::") after_type += 2;
    while (is_listed(word(after_type), "* &")) ++after_type;
    const bool follows_type =
        is_listed(before, "* & > ::") && at > 1 && (is_name(word(at - 2)) || is_listed(word(at - 2), "* >"));
    const bool is_product =
        after_type > at + 3 && !is_listed(word(at - 3), "; { } const static inline") && at > 2;
    return before == "~" || (follows_type && word(at + 1) == "(" && is_name(word(at + 2)) &&
                             is_name(word(after_type)) && !is_product);
  }
};

/// Adds the names in `words` that stand beside a non-ASCII string, which a wide one would make wide too.
void find_neighbours(Words words, const Names& defined, std::vector<SourceRange>& places) {
  const auto is_text = [&](size_t at) {
    return at < words.size() && words[at].text.starts_with('"') && !is_clean(words[at].text) &&
           !words[at].gives_names;
  };
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at].text;
    const bool is_standard =
        is_listed(word, "return extern else do case throw co_return co_yield sizeof operator") ||
        word.starts_with("__") || word.starts_with("PRI") || word.starts_with("SCN") ||
        is_windows_text_macro(word);
    if ((is_text(at - 1) || is_text(at + 1)) && is_identifier(word) && !defined.contains(word) &&
        !is_standard)
      places.push_back(words[at].range);
  }
}

/// Spells the file's narrow strings so that a macro may also make them wide.
void respell_for_any_use(File& file) {
  const std::vector<Replacement> before = file.respellings;
  for (const Literal& literal : file.lexed.literals) {
    const auto covers = [&](const Replacement& one) { return one.range.contains(literal.range.begin); };
    if (literal.use != LiteralUse::narrow || std::ranges::any_of(before, covers) ||
        std::ranges::any_of(file.expansions, covers))
      continue;
    const std::string spelling = Lexer(file.text).literal_spelling(literal.range);
    if (const LiteralParts parts = split_literal(spelling); parts.quote == '"')
      file.respellings.push_back({literal.range, with_lines_of(literal.range.in(file.text),
                                                               rewrite_literal(parts, LiteralUse::unknown))});
  }
}

}  // namespace

bool is_unseen(const Include& include) {
  return include.target == Include::missing && !include.is_test() && include.reach != Reach::never &&
         !is_well_known_header(include.name);
}

void find_unseen_macros(Unit& unit, const std::function<bool(std::string_view)>& is_library_name) {
  const auto after = after_unseen_headers(unit);
  const auto has_unicode = [](const File& file) { return file.lexed.has_unicode(); };
  if (!unit.has_headers || !after.front().second || std::ranges::none_of(unit.files, has_unicode)) return;
  const auto report = [&](FileIndex file, SourceRange range, Check check, std::string_view message) {
    const auto& [from, header] = after[file];
    if (!header || range.begin < from) return;
    unit.files[file].lexed.findings.push_back(
        {check, range,
         concat(header->name.empty() ? "the header that a macro names" : concat("'", header->name, "'"),
                " is not found, and ", message, "; give its folder with -I")});
  };
  const PerFile<Outline> outlines = outlines_of(unit.files);
  for_each_tested_name(
      outlines, [](std::string_view) { return true; },
      [&](FileIndex file, const Word& word, std::string_view name) {
        report(file, word.range, Check::unmangled_header,
               concat("may define '", name, "', which is mangled here"));
      });

  Census census;
  Names defined;
  for (const FileIndex index : outlines.indices()) {
    census.add(outlines[index].code);
    for_each_change_of_macro(outlines[index], [&](const Directive& directive, bool settles) {
      const bool may_be_preempted =
          !settles && !unit.files[index].is_library && directive.range.begin >= after[index].first;
      if (directive.name == "define" && !may_be_preempted) defined.insert(directive.subject());
    });
  }
  for (const Definition* definition : definitions_of(outlines)) {
    std::vector<Word> words = definition->own_words();
    words.push_back({"("});  // Its last word may be what a call of the macro calls.
    census.add(words);
  }
  Sink sink{.kind = Sink::Kind::unseen};
  std::ranges::copy_if(census.called, std::back_inserter(sink.macros), [&](std::string_view name) {
    return !census.known.contains(name) && !defined.contains(name) && !is_windows_text_macro(name) &&
           !is_library_name(name);
  });
  const auto find_places = [&](FileIndex index, const Flows& flows, bool with_neighbours) {
    std::vector<SourceRange> places = flows.harmful_calls(outlines[index].code);
    if (!with_neighbours) return places;
    find_neighbours(outlines[index].code, defined, places);
    for (const Definition& definition : outlines[index].definitions)
      find_neighbours(definition.own_words(), defined, places);
    return places;
  };
  File& main = unit.files.front();
  const bool respells = is_for_host_compiler(main) &&
                        !find_places(main_file, Flows(definitions_of(outlines), sink), true).empty();
  if (respells) {
    respell_for_any_use(main);
    sink.is_harmed = [&](const Word& word) {
      const bool is_mains_literal = word.text.ends_with('"') && word.range.end <= end_of(main.text) &&
                                    word.text.data() == word.range.in(main.text).data();
      return !is_clean(word.text) && !is_mains_literal;
    };
  }
  const Flows flows(definitions_of(outlines), std::move(sink));
  for (const FileIndex index : outlines.indices()) {
    if (unit.files[index].is_library) continue;
    for (const SourceRange place : find_places(index, flows, index != main_file || !respells))
      report(index, place, Check::unseen_macro,
             "may make this a macro that turns non-ASCII code into text, or makes it wide");
  }
}

}  // namespace glyphcc
