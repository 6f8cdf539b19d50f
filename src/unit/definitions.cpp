#include "unit/definitions.h"

#include <algorithm>
#include <unordered_set>

#include "unit/flows.h"
#include "unit/outline.h"

namespace glyphcc {
namespace {

using Names = std::unordered_set<std::string_view>;

/// A sink, and what is said of a call that brings a harmed word to it.
struct Hazard {
  Sink sink;
  Check check{};
  std::string_view effect;
};

/// Finds the strings that are written as text, and not as names, by the address of their first byte.
std::unordered_set<const char*> text_strings(const LoadedFiles& files) {
  std::unordered_set<const char*> strings;
  for (const File& file : files) {
    for (const Literal& literal : file.lexed.literals) {
      if (literal.use == LiteralUse::narrow) strings.insert(literal.range.in(file.text).begin());
    }
  }
  return strings;
}

std::vector<Hazard> hazards_of(const LoadedFiles& files) {
  const auto is_text_string = [strings = text_strings(files)](const Word& word) {
    return strings.contains(word.text.begin());
  };
  return {{{Sink::Kind::text, {"assert"}, [](const Word& word) { return !is_clean(word.text); }},
           Check::mangled_text,
           "turn non-ASCII code into text, which the program will have in its ASCII spelling"},
          {{Sink::Kind::names, {}, is_text_string},
           Check::unmangled_name,
           "bring a string to a pragma, asm or an attribute, where the names in it will not be mangled"}};
}

/// Tells whether the code at an offset of `file` has this warning already.
auto has_warning_in(const File& file, Check check) {
  std::vector<SourceRange> ranges;
  for (const Finding& finding : file.lexed.findings) {
    if (finding.check == check) ranges.push_back(finding.range);
  }
  std::ranges::sort(ranges, {}, &SourceRange::begin);
  return [ranges = std::move(ranges)](SourceOffset offset) {
    const auto after = std::ranges::upper_bound(ranges, offset, {}, &SourceRange::begin);
    return after != ranges.begin() && after[-1].contains(offset);
  };
}

/// The calls in `code` that do harm if `all` the definitions count. A live call that does so with the `live`
/// definitions alone is left out, since the preprocessor has judged it already. So is a macro of `judged`
/// that does harm whatever its arguments are.
std::vector<SourceRange> unseen_calls(const File& file, Words code, const Flows& all, const Flows& live,
                                      const Names& judged = {}) {
  std::vector<SourceRange> calls;
  std::vector<SourceRange> known;
  all.find_calls(code, calls);
  live.find_calls(code, known);
  for (const Word& word : code) {
    if (all.always_does(word.text) && !judged.contains(word.text)) calls.push_back(word.range);
    if (live.always_does(word.text)) known.push_back(word.range);
  }
  std::ranges::sort(known, {}, &SourceRange::begin);
  std::erase_if(calls, [&](SourceRange call) {
    return file.is_live(call.begin) && std::ranges::binary_search(known, call.begin, {}, &SourceRange::begin);
  });
  return calls;
}

void warn(File& file, std::vector<SourceRange> calls, Check check, const std::string& message) {
  std::ranges::sort(calls, {}, &SourceRange::begin);
  calls.erase(std::ranges::unique(calls).begin(), calls.end());
  const auto has_warning = has_warning_in(file, check);
  for (const SourceRange call : calls) {
    if (!has_warning(call.begin)) file.lexed.findings.push_back({check, call, message});
  }
}

Names macros_of(const Outline& outline) {
  Names names;
  for (const Definition& definition : outline.definitions) names.insert(definition.name);
  return names;
}

/// The harmful calls in the bodies of a file's macros, which another file may use. A macro is left out if a
/// use of it has the warning.
void add_calls_in_macros(const File& file, const Outline& outline, Check check, const Flows& all,
                         std::vector<SourceRange>& calls) {
  const auto has_warning = has_warning_in(file, check);
  const Names own_macros = macros_of(outline);
  Names reported;
  for (const Word& word : outline.code) {
    if (has_warning(word.range.begin)) reported.insert(word.text);
  }
  for (const Definition& definition : outline.definitions) {
    if (reported.contains(definition.name)) continue;
    const std::vector<Word> words = definition.own_words();
    all.find_calls(words, calls);
    for (const Word& word : words) {
      if (all.always_does(word.text) && !own_macros.contains(word.text)) calls.push_back(word.range);
    }
  }
}

/// Whether `words` start with a wide literal, or with a prefix and a string that a macro could paste.
/// `u8` does not count, since it leaves the bytes as they are.
bool may_widen(Words words) {
  const std::string_view text = words[0].text;
  const size_t quote = text.find('"');
  if (quote != std::string_view::npos) return is_listed(text.substr(0, quote), "L u U LR uR UR");
  return is_listed(text, "L u U") && words.size() > 2 && words[1].text == "," && words[2].text.ends_with('"');
}

/// A literal is respelled only for the uses that the preprocessor has seen.
void warn_of_disputed_widening(LoadedFiles& files, const std::function<bool(Position)>& is_disputed) {
  const auto is_unseen = [&](Position at) { return !files[at.file].is_live(at.offset) && is_disputed(at); };
  bool widens = false;
  bool widens_unseen = false;
  for (const FileIndex index : files.indices()) {
    for (const SourceOffset at : files[index].lexed.widenings) {
      widens |= files[index].is_live(at);
      widens_unseen |= is_unseen({index, at});
    }
  }
  for (const FileIndex index : files.indices()) {
    std::vector<SourceRange> places;
    for (const Literal& literal : files[index].lexed.literals) {
      const Position at{index, literal.range.begin};
      const bool may_be_widened =
          is_unseen(at) ? widens || widens_unseen : widens_unseen && files[index].is_live(at.offset);
      if (literal.exposed && literal.use == LiteralUse::narrow && may_be_widened)
        places.push_back(literal.range);
    }
    warn(files[index], std::move(places), Check::escaped_literal,
         "in a branch that only the compiler can choose, a macro may make this literal wide, and it would "
         "then hold its bytes of UTF-8; give it its prefix here");
  }
}

}  // namespace

void expose_macro_arguments(LoadedFiles& files) {
  const PerFile<Outline> outlines = outlines_of(files);
  std::unordered_set<std::string_view> macros;
  for (const Outline& outline : outlines) {
    for (const Definition& definition : outline.definitions) macros.insert(definition.name);
  }
  for (const FileIndex index : files.indices()) {
    Normalized& lexed = files[index].lexed;
    const Words code = outlines[index].code;
    auto literal = lexed.literals.begin();
    size_t depth = 0;  // Of parentheses, from the outermost call of a macro on.
    for (size_t at = 1; at < code.size(); ++at) {
      if (code[at].text == "(" && (depth > 0 || macros.contains(code[at - 1].text))) ++depth;
      if (depth == 0) continue;
      if (code[at].text == ")") --depth;
      if (may_widen(code.subspan(at))) lexed.widenings.push_back(code[at].range.begin);
      for (; literal != lexed.literals.end() && literal->range.begin <= code[at].range.begin; ++literal)
        literal->exposed |= literal->range.begin == code[at].range.begin;
    }
  }
}

void warn_of_other_branches(LoadedFiles& files) {
  const PerFile<Outline> outlines = outlines_of(files);
  const Names own_macros = macros_of(outlines.front());
  for (const Hazard& hazard : hazards_of(files)) {
    const Flows all(outlines, hazard.sink, Branches::all);
    const Flows live(outlines, hazard.sink, Branches::live);
    for (const FileIndex index : files.indices()) {
      File& file = files[index];
      std::vector<SourceRange> calls = unseen_calls(file, outlines[index].code, all, live, own_macros);
      if (index == main_file) {
        add_calls_in_macros(file, outlines[index], hazard.check, all, calls);
      } else {  // A header is judged by itself too, but not with the macros that this file defines for it.
        std::erase_if(calls, [&](SourceRange call) { return !own_macros.contains(call.in(file.text)); });
      }
      warn(file, std::move(calls), hazard.check,
           concat("this macro may ", hazard.effect, "; 'glyphcc compile' and 'glyphcc wrap' keep it"));
    }
  }
}

void warn_of_disputed_branches(LoadedFiles& files, const std::function<bool(Position)>& is_disputed) {
  PerFile<Outline> outlines = outlines_of(files);
  for (const FileIndex index : files.indices()) {
    const auto is_dead = [&](SourceOffset at) {
      return !files[index].is_live(at) && !is_disputed({index, at});
    };
    std::erase_if(outlines[index].code, [&](const Word& word) { return is_dead(word.range.begin); });
    std::erase_if(outlines[index].definitions, [&](const Definition& one) { return is_dead(one.offset); });
  }
  for (const Hazard& hazard : hazards_of(files)) {
    const Flows all(outlines, hazard.sink, Branches::all);
    const Flows live(outlines, hazard.sink, Branches::live);
    for (const FileIndex index : files.indices()) {
      warn(files[index], unseen_calls(files[index], outlines[index].code, all, live), hazard.check,
           concat("in a branch that only the compiler can choose, this macro may ", hazard.effect));
    }
  }
  warn_of_disputed_widening(files, is_disputed);
}

}  // namespace glyphcc
