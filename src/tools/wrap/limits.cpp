// Each is raised only where the unit has the words that could show the difference.
#include "tools/wrap/limits.h"

#include <algorithm>

namespace glyphcc::wrap {
namespace {

bool mentions(const Unit& unit, std::string_view text) {
  return std::ranges::any_of(unit.files, [&](const File& file) { return contains(file.text, text); });
}

/// Whether `name` may be one of the macros that follow the target and the optimizations, like `__AVX2__`.
bool may_follow_options(std::string_view name) {
  constexpr std::string_view others =
      "__BASE_FILE__ __COUNTER__ __DATE__ __FILE__ __FUNCTION__ __GNUC__ __GNUC_MINOR__ __LINE__ "
      "__PRETTY_FUNCTION__ __STDC__ __STDC_VERSION__ __TIME__ __VA_ARGS__ __VA_OPT__";
  return name.size() > 2 && name.starts_with("__") && name[2] >= 'A' && name[2] <= 'Z' &&
         !is_listed(name, others);
}

constexpr std::string_view usual_cure = "use only UTF-8 and names that the compiler takes in this unit";

void refuse(File& file, SourceRange range, std::string_view fault, std::string_view cure) {
  file.lexed.findings.push_back(
      {Check::wrap_limit, range,
       concat("the compiler cannot read this unit as it is, so 'wrap' compiles a copy, and ", fault, "; ",
              cure)});
}

/// What is lost as soon as Clang reads a copy of any kind.
void find_limits_of_copies(Input& input, const Arguments& arguments) {
  for (const std::string& path : arguments.values(Option::precompiled_header)) {
    if (!path.empty() && !input.request.flags.preprocessing.includes_source_of(path))
      refuse(input.unit.files.front(), {}, concat("that cannot use '", path, "'"),
             "name its header with -include");
  }
  for (File& file : input.unit.files) {
    if (!contains(file.text, "__TIMESTAMP__")) continue;
    for_each_name(file.text, [&](std::string_view name, SourceRange range) {
      if (name == "__TIMESTAMP__") refuse(file, range, "that has no time", usual_cure);
    });
  }
}

}  // namespace

void find_limits(Input& input, const Arguments& arguments, const HostCompiler& host) {
  if (input.route == Route::bare || input.language == Language::cuda) return;
  Unit& unit = input.unit;
  if (host.is_clang()) find_limits_of_copies(input, arguments);
  // With no placeholders, Clang's first step is only a look at which errors are live.
  if (input.route != Route::two_steps || (host.is_clang() && input.substituted.empty())) return;
  for (const std::string_view option : {"-fcoverage-mapping", "-fdebug-macro"}) {
    if (arguments.has_word(option))
      refuse(unit.files.front(), {}, concat(option, " would describe that"), usual_cure);
  }
  const bool has_locations = mentions(unit, "source_location");
  // Only GCC's compiler proper lets these pragmas define macros, and only in C.
  const bool has_options = input.language == Language::c && !host.is_clang() &&
                           (mentions(unit, "GCC target") || mentions(unit, "GCC optimize"));
  if (!has_locations && !has_options && !mentions(unit, "__builtin_COLUMN") &&
      !mentions(unit, "__builtin_LINE"))
    return;
  for (File& file : unit.files) {
    const size_t pragma =
        has_options ? std::min(file.text.find("GCC target"), file.text.find("GCC optimize")) : SIZE_MAX;
    if (const Include* later = pragma == SIZE_MAX ? nullptr : file.include_at(SourceOffset(pragma)))
      refuse(file, later->range,
             "'#pragma GCC target' and 'optimize' do not change what this header sees in that",
             "give the pragma's options on the command line");
    for_each_name(file.text, [&](std::string_view name, SourceRange range) {
      const auto is = [&](std::string_view builtin, std::string_view member) {
        return name == builtin ||
               (has_locations && name == member && text_from(file.text, range.end).starts_with("()"));
      };
      if (is("__builtin_COLUMN", "column"))
        refuse(file, range, "this column would count in that", usual_cure);
      if (is("__builtin_LINE", "line") && host.is_clang())
        refuse(file, range, "Clang moves some calls to another line in that", usual_cure);
      if (has_options && may_follow_options(name)) {
        refuse(file, range, concat("'#pragma GCC target' and 'optimize' do not change '", name, "' in that"),
               "give the pragma's options on the command line");
      }
    });
  }
}

}  // namespace glyphcc::wrap
