#include "properties/meaning.h"

#include <algorithm>

#include "compilers/nvrtc/nvrtc.h"
#include "explain/locator.h"
#include "pipeline/sanitize.h"
#include "properties/oracle.h"
#include "report/report.h"

namespace glyphcc::test {
namespace {

bool has(const std::vector<Diagnostic>& diagnostics, std::string_view name) {
  return std::ranges::count(diagnostics, name, &Diagnostic::name) != 0;
}

std::string find_difference(const Reading& before, const Reading& after,
                            const std::vector<Diagnostic>& said) {
  if (!after.error.empty()) return "Clang refuses the output: " + after.error;
  if (before.tokens.size() != after.tokens.size()) return "the number of tokens differs";
  for (size_t index = 0; index < before.tokens.size(); ++index) {
    const Reading::Token& token = before.tokens[index];
    const auto excuses = [&](const Diagnostic& one) {
      return one.name == "mangled-text" && token.is_string && one.place.line >= token.first_line &&
             one.place.line <= token.last_line;
    };
    if (token.text != after.tokens[index].text && std::ranges::none_of(said, excuses))
      return concat(token.text, " became ", after.tokens[index].text);
  }
  if (!after.cut_by_nvrtc.empty() && !has(said, "escaped-literal") && !has(said, "mangled-text"))
    return "NVRTC would misread " + after.cut_by_nvrtc;
  return {};
}

Complaint judge(const Program& program, const Reading& before, const Program& output,
                const std::vector<Diagnostic>& said) {
  // The only valid programs that may be refused.
  if (has(said, "literal-encoding") || has(said, "mangled-collision")) return std::nullopt;
  const Reading after = read_with_clang(output.files, program.trigraphs);
  std::string fault = has_errors(said)            ? "glyphcc refuses what Clang takes"
                      : !is_ascii(output.shown()) ? "the output is not ASCII"
                                                  : find_difference(before, after, said);
  if (fault.empty()) return fault;
  return concat(fault, '\n', program.shown(), "=== became\n", output.shown(), render_text(said),
                "=== read as\n", before.text(), "\n=== and as\n", after.text());
}

}  // namespace

Job job_for(const Program& program) {
  Job job{.main = {program.files.front().name, program.files.front().text}};
  for (const NamedText& header : std::span(program.files).subspan(1))
    job.headers.push_back({header.name, header.text});
  job.flags.standard = {program.trigraphs ? "c++14" : "c++17"};
  job.flags.no_cache = true;
  return job;
}

Complaint sanitizing_keeps_meaning(const Program& program) {
  Program whole{{program.files.front()}};
  if (program.files.size() > 1)
    whole.files[0].text.replace(0, whole.files[0].text.find('\n'), program.files[1].text);
  const Reading before = read_with_clang(whole.files, /*trigraphs=*/false);
  if (!before.error.empty()) return std::nullopt;
  Executor executor(Executor::Mode::in_process);
  const auto sanitized = sanitize_file(job_for(whole).main, {}, executor);
  if (!sanitized) return sanitized.error().message;
  return judge(whole, before, {{{"k.cu", sanitized->text}}}, sanitized->diagnostics);
}

Complaint assembling_keeps_meaning(const Program& program) {
  const Reading before = read_with_clang(program.files, program.trigraphs);
  if (!before.error.empty()) return std::nullopt;
  const Job job = job_for(program);
  const UnitRequest request{job.main, job.headers, {}, job.flags, nvrtc_environment({}, job.flags, {})};
  auto unit = load_unit(request);
  if (unit && needs_preprocessor(*unit, request.environment)) unit = preprocess(request);
  if (!unit) return unit.error().message;
  const Assembly assembly = assemble(*unit, request.environment);
  Program output{{{"k.cu", assembly.outputs.front().text}}};
  extend(output.files, assembly.headers);
  return judge(program, before, output, Locator(*unit).findings());
}

}  // namespace glyphcc::test
