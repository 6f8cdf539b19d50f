#include "driver/sanitize.h"

#include "cli/command.h"
#include "options/project.h"
#include "support/paths.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

int sanitize_one(const std::string& path, const Arguments& arguments, Reporter& reporter) {
  const auto flags = Project(arguments).settings_for(path);
  auto source = flags ? read_source(path, flags->limits) : flags.error();
  if (!source) return reporter.report(source.error());
  const std::string output = arguments.last(Option::output).value_or("-");
  const bool only_check = arguments.has(Option::check);
  if (!only_check && output == "-" && reporter.writes_standard_output()) {
    return fail({"the text and the diagnostics cannot both go to standard output; give -o a file"});
  }
  if (!only_check && output != "-" && real_path(output) == real_path(path)) {
    return reporter.report({concat("'", output, "' is the source itself; choose another output")});
  }
  Result<std::string> before;
  if (only_check) before = output == "-" ? source->bytes : read_file(output);

  Executor executor(Executor::Mode::isolated);
  const auto sanitized = sanitize_file(std::move(*source), *flags, executor);
  if (!sanitized) return reporter.report(sanitized.error());
  reporter.report(sanitized->diagnostics);
  if (has_errors(sanitized->diagnostics)) return 1;
  if (only_check) {
    if (before && sanitized->text == *before) return 0;
    (reporter.writes_standard_output() ? print_error : print)(printable(path) + '\n');
    return 1;
  }
  const auto written = write_file(output, sanitized->text);
  return written ? 0 : reporter.report(written.error());
}

int run_sanitize(const Arguments& arguments) {
  auto reporter = Reporter::create(arguments);
  if (!reporter) return fail(reporter.error());
  const Strings inputs = arguments.values(Option::input);
  if (inputs.size() != 1) return fail({"sanitize takes one file or folder; see --help"});
  return reporter->finish(sanitize_one(inputs.front(), arguments, *reporter));
}

}  // namespace

constexpr CommandInfo sanitize_command{
    "sanitize",
    "PATH [-o OUT] [--check] [OPTION...]",
    "Write a file or a tree as ASCII with the same meaning",
    R"(Line N of the output is line N of the input. A file is printed unless -o is given. For a folder, OUT
becomes a copy in which only what has changed is written again.

example:
  glyphcc sanitize sph.cu
  glyphcc sanitize src -o build/ascii
)",
    group::reading | group::style | group::including | group::reporting | group::parallel | group::output |
        group::sanitize_only,
    run_sanitize};

}  // namespace glyphcc::cli
