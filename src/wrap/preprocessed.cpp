#include "wrap/preprocessed.h"

#include <algorithm>
#include <map>

#include "backends/nvcc/survey.h"
#include "locate/line_markers.h"

namespace glyphcc::wrap {
namespace {

bool lies_in_marker(std::string_view text, SourceOffset offset) {
  constexpr size_t longest_start = sizeof "#line 4294967295 ";
  const size_t from = offset - std::min<size_t>(offset, longest_start);
  const size_t line_end = text.substr(from, offset - from).rfind('\n');
  if (line_end == std::string_view::npos && from != 0) return false;
  return is_line_marker(text.substr(from + line_end + 1));
}

std::vector<Finding> errors_of(std::string_view text, const Normalized& lexed) {
  std::vector<Finding> errors;
  for (const Finding& finding : lexed.findings) {
    if (info(finding.check).severity == Severity::error && concerns_native_compilers(finding.check))
      errors.push_back(finding);
  }
  std::map<std::string, const Name*> by_mangling;
  for (const Name& name : lexed.names) {
    const auto [earlier, is_new] = by_mangling.emplace(escape_name(name.spelling), &name);
    if (is_new) continue;
    errors.push_back({Check::mangled_collision, name.first,
                      concat("'", name.spelling, "' and '", earlier->second->spelling,
                             "' would become one name in ASCII; rename one of them")});
  }
  std::erase_if(errors, [&](const Finding& error) { return lies_in_marker(text, error.range.begin); });
  std::ranges::sort(errors, {}, [](const Finding& error) { return error.range.begin; });
  return errors;
}

std::string as_log(std::string_view text, const std::vector<Finding>& errors) {
  std::string log;
  auto next = errors.begin();
  for_each_marked_line(text, [&](const std::string& file, uint32_t number, std::string_view line) {
    for (; next != errors.end() && next->range.begin <= line.end() - text.begin(); ++next) {
      log += concat(file.empty() ? "<source>" : file, ':', number, ": error: ", next->message, " [-W",
                    info(next->check).name, "]\n");
    }
  });
  return log;
}

}  // namespace

MangledText mangle_preprocessed(const std::string& text, const Limits& limits) {
  if (is_clean(text)) return {text};
  const Normalized lexed = normalize(text, {.limits = limits});
  if (const std::vector<Finding> errors = errors_of(text, lexed); !errors.empty())
    return {{}, as_log(text, errors)};

  Rewriter rewriter(text, /*keep_map=*/false, lexed.output.text.size());
  auto literal = lexed.literals.begin();
  for (const Rewritten::Edit& edit : lexed.output.edits) {
    while (literal != lexed.literals.end() && literal->range.begin < edit.source.begin) ++literal;
    const bool is_literal = literal != lexed.literals.end() && literal->range.begin == edit.source.begin;
    if (is_literal && literal->use <= LiteralUse::unknown) continue;
    const auto begin = static_cast<size_t>(edit.begin);
    std::string ascii = lexed.output.text.substr(begin, static_cast<size_t>(edit.end) - begin);
    // Splices have had their turn, and an escape in `#pragma region` would be read as part of a name.
    if (is_literal) ascii = replace_all(ascii, "\\n\\\n", "\\n\"\n\"");
    if (ascii.starts_with('\\')) std::ranges::replace(ascii, '\\', '_');
    rewriter.replace(edit.source, ascii);
  }
  return {std::move(rewriter).finish().text};
}

}  // namespace glyphcc::wrap
