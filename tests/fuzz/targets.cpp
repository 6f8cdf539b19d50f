#include "fuzz/targets.h"

#include "explain/translate.h"
#include "options/patterns.h"
#include "options/project.h"
#include "properties/lexical.h"
#include "report/report.h"
#include "text/decode.h"
#include "text/unicode.h"
#include "tools/verify/update.h"

namespace glyphcc::test {

std::string fuzz_normalizer(std::string_view bytes) {
  // The length chooses the dialect, so that a source file serves as a seed as it is.
  const auto text = decode(std::string(bytes), bytes.size() % 7 == 0 ? "cp932" : "");
  if (!text) return text.error().message;
  const Dialect dialect{.style = bytes.size() % 5 == 0 ? Style::ucn : Style::mangled,
                        .trigraphs = bytes.size() % 3 == 0};
  return find_lexical_fault(*text, dialect);
}

std::string fuzz_log(std::string_view bytes) {
  static const Result<Unit> unit =
      load_unit({.main = {"k.cu",
                          "#include \"h.cuh\"\n__global__ void θ(float* x) {\n\t*x = 密度 + \"é\"[0];\n#line "
                          "7 \"a(1): b.cu\"\n}"},
                 .headers = {{"h.cuh", "#define M(ρ) \\\n ρ\n"}}});
  const Locator locator(*unit);
  std::vector<Located> located = translate(parse_log(bytes, locator.names()), locator);
  advise_on_headers(located, "leave it out");
  const std::vector<Diagnostic> diagnostics = diagnostics_of(std::move(located));
  const std::string shown = render_text(diagnostics) + render_msvc(diagnostics) + render_json(diagnostics) +
                            render_sarif(diagnostics);
  return is_utf8(shown) && !contains(shown, "\x1B") ? "" : "the output is not safe to print";
}

std::string fuzz_expectations(std::string_view bytes) {
  const auto text = decode(std::string(bytes), {});
  if (!text) return text.error().message;
  const std::string name = "k.cu";
  const Expectations before = parse_expectations(*text, name);
  if (!is_utf8(render_text(before.faults))) return "a fault is not UTF-8";

  const SourceLines lines(*text);
  const SourceOffset middle(text->size() / 2);
  const Diagnosis actual{{{.message = "a {{b}} θ", .place = lines.place(name, {middle, middle})}}};
  const Comparison comparison = compare(before.all, actual, ".entry k");
  const bool agrees = comparison.missed.empty() && comparison.unexpected.empty();
  if (describe(comparison, ".entry k").empty() != agrees) return "a difference is not described";
  if (!before.faults.empty()) return {};
  const std::string updated =
      rewrite(*text, {}, update_expectations(*text, name, before.all, before.all, comparison)).text;
  return code_of(updated) == code_of(*text) ? "" : "updating changes the code";
}

std::string fuzz_settings(std::string_view bytes) {
  const auto settings = parse_settings(bytes, "s.yaml");
  if (!settings) return settings.error().message.starts_with("s.yaml:") ? "" : "a fault has no place";
  for (const Settings::Rule& rule : settings->rules) {
    // A response file could be any file of this machine.
    if (!contains(join(rule.words, " "), "@") && !contains(join(rule.words, " "), "-opt"))
      (void)overlaid({}, rule.words);
    for (const std::string& pattern : rule.patterns) (void)matches_patterns("/p/src/k.cu", "/p", {pattern});
  }
  return {};
}

}  // namespace glyphcc::test
