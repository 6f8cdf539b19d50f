// Warns of non-ASCII arguments to macros whose definition was not found.
#include "unit/unseen_macros.h"

#include <algorithm>
#include <unordered_set>

#include "source/code.h"
#include "unit/flows.h"
#include "unit/outline.h"
#include "unit/stand_ins.h"

namespace glyphcc {
namespace {

using Names = std::unordered_set<std::string_view>;

/// Whether this is a header of C, C++, POSIX, CUDA or OpenCL. Of their macros, only `assert` makes text.
bool is_well_known(const Include& include) {
  const std::string_view name = include.name;
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  const bool is_cxx =
      include.angled && std::ranges::all_of(name, [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
  return !name.empty() &&
         (is_cxx || find_stand_in(name) ||
          is_listed(name,
                    "complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h getopt.h immintrin.h locale.h "
                    "omp.h pthread.h setjmp.h signal.h strings.h unistd.h wchar.h wctype.h math_constants.h "
                    "mma.h nvrtc.h") ||
          std::ranges::any_of(split("sys/ cuda/ cub/ thrust/ CL/ OpenCL/ cooperative_groups cuda_fp cuda_bf "
                                    "cuda_profiler cuComplex cublas cufft curand cusolver cusparse",
                                    ' '),
                              starts));
}

const Include* unseen_header(const Unit& unit) {
  for (const File& file : unit.files) {
    for (const Include& include : file.lexed.includes) {
      if (include.target == Include::missing && !include.is_test() && include.reach != Reach::never &&
          !is_well_known(include))
        return &include;
    }
  }
  return nullptr;
}

bool may_be_macro(std::string_view word) {
  return is_name(word) && looks_like_macro(word) && !contains(word, "\"") && !contains(word, "'") &&
         !is_windows_text_macro(word) && !word.starts_with("__") && !word.starts_with("PRI") &&
         !word.starts_with("SCN") && !is_listed(word, "MIN MAX");
}

/// Whether the word at `at`, which a parenthesis follows, is being declared or is a member.
bool is_function(Words words, size_t at) {
  const std::string_view before = at == 0 ? "(" : words[at - 1].text;
  if (is_name(before)) return !is_listed(before, "return else do case throw co_return");
  const bool has_parameter =
      at + 3 < words.size() && is_name(words[at + 2].text) && is_name(words[at + 3].text);
  return is_listed(before, ". -> :: ~") || (is_listed(before, "* & >") && has_parameter);
}

struct Census {
  Names called;
  Names known;  ///< Macros that are in sight, functions, types and variables.

  void add(Words words) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (!may_be_macro(words[at].text)) continue;
      const bool is_call = at + 1 < words.size() && words[at + 1].text == "(" && !is_function(words, at);
      (is_call ? called : known).insert(words[at].text);
    }
  }
};

/// Adds the macros in `words` that stand beside a non-ASCII string, which a wide one would make wide too.
void find_neighbours(Words words, const Names& defined, std::vector<SourceRange>& places) {
  const auto is_text = [&](size_t at) {
    return at < words.size() && words[at].text.starts_with('"') && !is_clean(words[at].text) &&
           !words[at].gives_names;
  };
  for (size_t at = 0; at < words.size(); ++at) {
    if (may_be_macro(words[at].text) && !defined.contains(words[at].text) &&
        (is_text(at - 1) || is_text(at + 1)))
      places.push_back(words[at].range);
  }
}

}  // namespace

void warn_of_unseen_macros(Unit& unit) {
  if (!unit.has_headers) return;
  const auto may_call = [](const File& file) {
    return file.lexed.traits.calls_unknown_macro ||
           std::ranges::any_of(file.lexed.literals, &Literal::exposed);
  };
  const auto has_unicode = [](const File& file) {
    return !file.lexed.names.empty() || !file.lexed.literals.empty();
  };
  if (std::ranges::none_of(unit.files, may_call) || std::ranges::none_of(unit.files, has_unicode)) return;
  const Include* header = unseen_header(unit);
  if (!header) return;

  const PerFile<Outline> outlines = outlines_of(unit.files);
  Census census;
  Names defined;
  for (const Outline& outline : outlines) {
    census.add(outline.code);
    for (const Definition& definition : outline.definitions) {
      defined.insert(definition.name);
      census.add(definition.own_words());
    }
  }
  Sink sink{.kind = Sink::Kind::unseen, .is_harmed = [](const Word& word) { return !is_clean(word.text); }};
  for (const std::string_view name : census.called) {
    if (!census.known.contains(name) && !defined.contains(name)) sink.macros.push_back(name);
  }
  const Flows flows(outlines, sink, Branches::all);
  std::vector<SourceRange> places;
  const auto search = [&](Words words) {
    flows.find_calls(words, places);
    find_neighbours(words, defined, places);
  };
  search(outlines.front().code);
  for (const Definition& definition : outlines.front().definitions) search(definition.own_words());

  std::ranges::sort(places, {}, &SourceRange::begin);
  places.erase(std::ranges::unique(places).begin(), places.end());
  File& main = unit.files.front();
  const std::string message = concat(
      "a macro that is out of sight may turn this non-ASCII code into text, or make it wide, and would get "
      "its ASCII spelling; give -I so that ",
      header->name.empty() ? "each header" : concat("'", header->name, "'"), " is found");
  for (const SourceRange place : places) main.lexed.findings.push_back({Check::unseen_macro, place, message});
}

}  // namespace glyphcc
