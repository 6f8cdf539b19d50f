// Which header declares a name that the compiler does not know.
#include <algorithm>
#include <set>

#include "explain/columns.h"
#include "explain/error_kind.h"
#include "explain/explanations.h"
#include "explain/parse/standard_names.h"
#include "source/outline.h"
#include "unit/stand_ins.h"

namespace glyphcc {
namespace {

/// For the macros and types of C that NVRTC's stand-ins have.
std::string_view c_header_of(std::string_view name) {
  const bool is_limit = name.ends_with("_MAX") || name.ends_with("_MIN");
  if (name.starts_with("M_") || name.starts_with("HUGE_VAL") || name.starts_with("FP_") ||
      is_listed(name, "INFINITY NAN")) {
    return name.starts_with("M_") &&
                   !is_listed(name,
                              "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI "
                              "M_2_SQRTPI M_SQRT2 M_SQRT1_2")
               ? ""
               : "math.h";
  }
  if (is_listed(name, "EXIT_SUCCESS EXIT_FAILURE RAND_MAX")) return "stdlib.h";
  if (name.starts_with("FLT_") || name.starts_with("DBL_")) return "float.h";
  const std::string_view stem = name.substr(0, name.find_first_of("_8136"));
  if (name == "CHAR_BIT" || (is_limit && name[stem.size()] == '_' &&
                             is_listed(stem, "CHAR UCHAR SHRT USHRT INT UINT LONG ULONG LLONG ULLONG")))
    return "limits.h";
  if ((name.ends_with("_t") && is_listed(stem, "int uint intptr uintptr")) ||
      (is_limit && is_listed(stem, "INT UINT SIZE")))
    return "stdint.h";
  return "";
}

std::string_view cuda_header_of(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> prefixes[] = {
      {"CUDART_", "math_constants.h"},    {"__nv_bfloat16", "cuda_bf16.h"},  {"__nv_fp8", "cuda_fp8.h"},
      {"curandState", "curand_kernel.h"}, {"cublasHandle_t", "cublas_v2.h"}, {"cufftHandle", "cufft.h"}};
  for (const auto& [prefix, header] : prefixes) {
    if (name.starts_with(prefix)) return header;
  }
  if (is_listed(name, "__half __half2 half half2 __half2float __float2half")) return "cuda_fp16.h";
  if (is_listed(name, "cuComplex cuFloatComplex cuDoubleComplex")) return "cuComplex.h";
  return name == "cooperative_groups" ? "cooperative_groups.h" : "";
}

class Adviser {
 public:
  Adviser(const Locator& locator, HostHeaders host_headers)
      : locator_(locator), unit_(locator.unit()), has_host_(host_headers == HostHeaders::present) {}

  /// Gives the header that it has advised, or nothing.
  std::string advise(Located& error) {
    Diagnostic& diagnostic = error.diagnostic;
    const auto [file, reported] = error.found->position;
    const Code& code = locator_.code(file);
    const auto column = column_numbered<ByteColumn>(diagnostic.place.column);
    const size_t at = code.index_at(
        column ? locator_.lines(file).offset(diagnostic.place.physical_line, *column) : reported);
    const auto names = quoted_names(without_suggestion(diagnostic.message));
    const bool is_written_here = std::ranges::count(names, code.word(at)) != 0;  // Otherwise a macro has it.
    if (!is_written_here && names.size() != 1) return {};
    const std::string name(is_written_here ? code.word(at) : names.front());
    std::string header = is_written_here ? header_at(code, at) : std::string(c_header_of(name));
    if (header.empty() || is_included_before(header, error.found->position)) return {};

    error.lacks_include = true;
    const SourceOffset start = place_for_include(locator_, error.found->position);
    const Place place = locator_.place(file, {start, start});
    diagnostic.message.resize(without_suggestion(diagnostic.message).size());
    diagnostic.fixes = {{place, concat("#include <", header, ">\n")}};
    std::erase_if(diagnostic.notes,
                  [](const Note& note) { return contains(note.message, "defined in header"); });
    error.add_note({place, concat("'", name, "' is defined in <", header, ">; include it")});
    return header;
  }

 private:
  [[nodiscard]] std::string header_at(const Code& code, size_t at) const {
    const std::string_view name = code.word(at);
    if (is_listed(code.word(at - 1), ". ->")) return {};
    if (code.word(at - 1) == "::")
      return code.word(at - 2) == "std" ? usable(standard_header_of("std::", name)) : "";
    if (const std::string_view header = c_header_of(name); !header.empty()) return std::string(header);
    // Many of the libraries' names are common words, which are likelier to be the user's own variables.
    const std::string_view next = code.word(at + 1);
    const bool is_type = is_name(next) || is_listed(next, "* & ::");
    const bool is_variable = !is_type && !is_listed(next, "( < << >>") && !name.starts_with('_') &&
                             !looks_like_macro(name) && !name.ends_with("_t") && name != "endl";
    if (is_variable) return {};
    if (const std::string_view header = cuda_header_of(name); !header.empty()) return std::string(header);
    if (const std::string header = has_host_ ? standard_header_of("", name) : ""; !header.empty())
      return header;
    const auto opens_std = [](const File& file) { return contains(file.text, "using namespace std"); };
    return std::ranges::any_of(unit_.files, opens_std) ? usable(standard_header_of("std::", name)) : "";
  }

  [[nodiscard]] std::string usable(std::string header) const {
    if (header == "ostream" || header == "istream") header = "iostream";  // Nobody has `endl` without `cout`.
    return has_host_ || find_stand_in(header) ? std::move(header) : "";
  }

  [[nodiscard]] bool is_included_before(std::string_view header, Position use) const {
    return std::ranges::any_of(unit_.files[use.file].lexed.includes, [&](const Include& include) {
      return include.name == header && include.reach == Reach::always && !include.is_test() &&
             include.range.end < use.offset;
    });
  }

  const Locator& locator_;
  const Unit& unit_;
  bool has_host_;
};

/// `start`, or else the start of the outermost conditional that has it in another branch than `use`.
SourceOffset outside_other_branches(const std::string& text, SourceOffset start, SourceOffset use) {
  std::vector<SourceOffset> open;
  const Outline outline = outline_of(text, Outline::Parts::directives);
  for (const Directive& directive : outline.directives) {
    const SourceOffset at = directive.range.begin;
    if (at >= use) break;
    if (directive.nesting() > 0) open.push_back(at);
    if (open.empty() || !directive.ends_branch()) continue;
    if (start < at) start = std::min(start, open.back());
    if (directive.nesting() < 0) open.pop_back();
  }
  return start;
}

}  // namespace

SourceOffset place_for_include(const Locator& locator, Position use) {
  const Unit& unit = locator.unit();
  const Code& code = locator.code(use.file);
  SourceOffset start = code.size() == 0 ? use.offset : std::min(code.range(0).begin, use.offset);
  start = outside_other_branches(unit.files[use.file].text, start, use.offset);
  for (const Include& include : unit.files[use.file].lexed.includes) {
    if (include.reach == Reach::always && !include.is_test())
      start = std::min(start, include.directive.begin);
  }
  const SourceLines& lines = locator.lines(use.file);
  const SourceOffset line_start = lines.start(lines.line_of(start));
  return contains(SourceRange{line_start, start}.in(unit.files[use.file].text), "*/") ? SourceOffset()
                                                                                      : line_start;
}

void advise_on_names(std::vector<Located>& all, const Locator& locator, HostHeaders host_headers) {
  Adviser adviser(locator, host_headers);
  std::set<std::string> headers;
  std::vector<Located> kept;
  for (Located& one : all) {
    const bool is_of_name = one.is_explainable() && is_of_unknown_name(one.kind);
    const std::string header = is_of_name ? adviser.advise(one) : "";
    if (header.empty() || headers.insert(header).second) kept.push_back(std::move(one));
  }
  all = std::move(kept);
}

}  // namespace glyphcc
