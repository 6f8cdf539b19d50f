// Looks the names of a unit's conditions up in data/header-macros.txt, which has groups of this form:
//
//     [stdlib.h array@17 array@20]    the headers that define the macros below; some only in those editions
//     BYTE_ORDER 1234                 one that expands to arithmetic, to nothing, or to its own name
//     __wur ?                         any other
//     htole32 ?()                     one with parameters
//     [*]                             what the host's compiler says of the machine, which every header brings
#include "unit/header_macros.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "os/platform.h"
#include "source/outline.h"
#include "unit/host_headers.h"
#include "unit/stand_ins.h"

namespace glyphcc {
namespace {

/// The library features that each stand-in has, by the names of their tests without `__cpp_lib_`.
constexpr std::pair<std::string_view, std::string_view> features[] = {
    {"algorithm", "clamp robust_nonmodifying_seq_ops shift"},
    {"array", "array_constexpr to_array"},
    {"atomic", "atomic_is_always_lock_free atomic_ref"},
    {"bit", "bit_cast bitops endian int_pow2"},
    {"cmath", "hypot"},
    {"concepts", "concepts"},
    {"cstddef", "byte"},
    {"functional", "bind_front invoke not_fn transparent_operators"},
    {"iterator", "make_reverse_iterator nonmember_container_access ssize"},
    {"numbers", "math_constants"},
    {"numeric", "constexpr_numeric gcd_lcm"},
    {"optional", "optional"},
    {"source_location", "source_location"},
    {"span", "span"},
    {"tuple", "apply make_from_tuple"},
    {"type_traits",
     "bool_constant bounded_array_traits has_unique_object_representations integral_constant_callable "
     "is_aggregate is_constant_evaluated is_final is_invocable is_nothrow_convertible is_null_pointer "
     "is_swappable logical_traits remove_cvref result_of_sfinae transformation_trait_aliases type_identity "
     "type_trait_variable_templates void_t"},
    {"utility",
     "as_const constexpr_utility exchange_function integer_comparison_functions integer_sequence "
     "tuple_element_t tuples_by_type"},
    {"variant", "variant"}};

/// The names that the conditions of a unit have, and those that its macros may make of them.
class TestedNames {
 public:
  explicit TestedNames(const LoadedFiles& files) : outlines_(outlines_of(files, Outline::Parts::directives)) {
    std::multimap<std::string_view, const Definition*> definitions;
    std::vector<std::string_view> pending;
    const auto add = [&](Words words) {
      for (const Word& word : words) {
        if (names_.insert(word.text).second) pending.push_back(word.text);
      }
    };
    for (const Outline& outline : outlines_) {
      for (const Definition& one : outline.definitions) definitions.emplace(one.name, &one);
      for (const Directive& one : outline.directives) {
        if (one.has_condition()) add(one.operands);
      }
    }
    while (!pending.empty()) {
      auto [one, end] = definitions.equal_range(pending.back());
      for (pending.pop_back(); one != end; ++one) add(one->second->own_words());
    }
    pastes_ = names_.contains("##") || names_.contains("%:%:");
  }

  [[nodiscard]] bool has(std::string_view name) const {
    if (names_.contains(name)) return true;
    // `##` can make it only if it is a row of the words. `ends` marks where such a row can end.
    std::vector<bool> ends(pastes_ ? name.size() + 1 : 0);
    for (size_t from = 0; from + 1 < ends.size(); ++from) {
      for (size_t to = from + 1; to < ends.size() && (from == 0 || ends[from]); ++to)
        ends[to] = ends[to] || names_.contains(name.substr(from, to - from));
    }
    return pastes_ && ends.back();
  }

 private:
  PerFile<Outline> outlines_;
  std::unordered_set<std::string_view> names_;
  bool pastes_ = false;
};

/// Which stand-in defines each macro, and which others each of them includes.
class StandInOutlines {
 public:
  StandInOutlines() {
    for (const EmbeddedFile& file : stand_ins()) {
      const std::string text(file.text);
      const Outline outline = outline_of(text, Outline::Parts::directives);
      for (const Definition& one : outline.definitions) definers_.emplace(one.name, file.name);
      for (const Include& one : normalize(text, {}).includes) includes_.emplace(file.name, one.name);
    }
  }

  /// Whether `header` is `other`, or includes it by any route.
  [[nodiscard]] bool leads_to(std::string_view header, std::string_view other) const {
    const auto [first, last] = includes_.equal_range(header);
    return header == other ||
           std::any_of(first, last, [&](const auto& one) { return leads_to(one.second, other); });
  }

  /// The stand-in that defines `macro`, if any does. One that `header` leads to comes first, and then one of
  /// C.
  [[nodiscard]] std::string_view definer(std::string_view macro, std::string_view header) const {
    std::string_view best;
    for (auto [one, end] = definers_.equal_range(macro); one != end; ++one) {
      if (leads_to(header, one->second)) return one->second;
      if (best.empty() || one->second.ends_with(".h")) best = one->second;
    }
    return best;
  }

 private:
  std::multimap<std::string, std::string_view, std::less<>> definers_;
  std::multimap<std::string_view, std::string> includes_;
};

std::string unless_defined(std::string_view name, std::string_view line) {
  return concat("#ifndef ", name, '\n', line, "\n#endif\n");
}

/// The directives that define a macro of the table after `header`. Empty if none are needed.
std::string directives_for(std::string_view name, std::string_view value, std::string_view header) {
  static const StandInOutlines& outlines = *new StandInOutlines;  // Other threads may be compiling at exit.
  if (std::string_view feature = name; consume(feature, "__cpp_lib_")) {
    const auto* home =
        std::ranges::find_if(features, [&](auto one) { return is_listed(feature, one.second); });
    if (home == std::end(features) || (header != "version" && !outlines.leads_to(header, home->first)))
      return {};
    return concat("#if __CUDACC_VER_MAJOR__ >= 12 && __cplusplus >= 201703L\n#if __has_include(<cuda/std/",
                  home->first == "algorithm" ? "numeric" : home->first, ">)\n",
                  unless_defined(name, concat("#define ", name, ' ', value)), "#endif\n#endif\n");
  }
  if (const std::string_view definer = outlines.definer(name, header); !definer.empty())
    return outlines.leads_to(header, definer) ? "" : unless_defined(name, concat("#include <", definer, '>'));
  if (!value.starts_with('?')) return unless_defined(name, concat("#define ", name, ' ', value));
  // This counts as defined, and any other use of it is an error, in a condition too.
  return unless_defined(
      name, concat("#define ", name, value == "?" ? " " : "(...) ", name, "_is_only_in_the_hosts_header()"));
}

}  // namespace

HeaderMacros find_header_macros(const LoadedFiles& files, const Environment& environment) {
  if (environment.stand_ins == StandIns::none) return {};
  std::map<std::string, std::string> directives;  // By header.
  const auto note = [&](const Include& include) {
    if (!include.target.file && !include.is_test() &&
        (find_stand_in(include.name) || is_host_header(include.name)))
      directives[include.name];
  };
  for (const File& file : files) {
    std::ranges::for_each(file.lexed.includes, note);
    std::ranges::for_each(file.choices, note, &Choice::header);
  }
  if (directives.empty()) return {};

  HeaderMacros found;
  const TestedNames tested(files);
  const std::string edition =
      '@' + to_string(std::clamp(environment.edition, Edition::cxx11, Edition::cxx20)).substr(3);
  // A library that was written for NVRTC too asks for libstdc++ in order to use its internals.
  const bool knows_nvrtc = tested.has("__CUDACC_RTC__");
  std::string_view headers;
  for (const std::string_view line : split(data_file("header-macros.txt"), '\n')) {
    if (line.starts_with('[')) headers = line.substr(1, line.size() - 2);
    const std::string_view name = line.substr(0, line.find(' '));
    if (!is_word(line.front()) || !tested.has(name) || (knows_nvrtc && contains(name, "GLIBCXX"))) continue;
    for (auto& [header, text] : directives) {
      const bool is_machines = headers == "*" && !is_windows;  // MSVC has none of those.
      if (!is_machines && !is_listed(header, headers) && !is_listed(concat(header, edition), headers))
        continue;
      const std::string more = is_machines ? unless_defined(name, concat("#define ", line))
                                           : directives_for(name, trim(line.substr(name.size())), header);
      if (!more.empty()) found.names.emplace_back(name);
      text += more;
    }
  }
  for (auto& [header, text] : directives) {
    if (!text.empty()) found.directives.push_back({header, std::move(text)});
  }
  return found;
}

}  // namespace glyphcc
