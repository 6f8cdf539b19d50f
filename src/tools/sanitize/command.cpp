// `glyphcc sanitize`.
#include "cli/command.h"

#include "cli/file_loop.h"
#include "options/project.h"
#include "os/paths.h"
#include "pipeline/file_macro.h"
#include "pipeline/sanitize.h"
#include "text/unicode.h"
#include "tools/sanitize/sanitize_tree.h"

namespace glyphcc::cli {
namespace {

void list(const std::string& path, const Reporter& reporter) {
  (reporter.writes_standard_output() ? print_error : print)(printable(path) + '\n');
}

int sanitize_one(const std::string& path, const Arguments& arguments, Project& project, Reporter& reporter) {
  const auto flags = project.settings_for(path);
  auto source = flags ? read_source(path, flags->limits) : flags.error();
  if (!source) return reporter.report(source.error());
  const std::string output = arguments.last(Option::output).value_or("-");
  const bool only_check = arguments.has(Option::check);
  if (!only_check && output == "-" && reporter.writes_standard_output()) {
    return fail({"the text and the diagnostics cannot both go to standard output; give -o a file"});
  }
  Result<std::string> before;
  if (only_check) before = output == "-" ? source->bytes : read_file(output);

  const auto remark =
      only_check || output == "-" ? std::nullopt : file_macro_remark(source->name, source->bytes, *flags);
  if (remark) reporter.report(std::vector{*remark});

  std::optional<BuildMacros> macros;
  const auto build_macros = [&]() -> auto& {
    return macros.emplace(project.build_macros(path, output == "-" ? "" : output));
  };
  Executor executor(Executor::Mode::isolated);
  auto sanitized = sanitize_file(
      std::move(*source), *flags, executor,
      {.last_folders = [&] { return project.build_folders(path); }, .build_macros = build_macros});
  if (!sanitized) return reporter.report(sanitized.error());
  reporter.report(sanitized->diagnostics);
  if (has_errors(sanitized->diagnostics)) return 1;
  if (only_check) {
    if (before && sanitized->text == *before) return 0;
    list(path, reporter);
    return 1;
  }
  WriteGuard guard;
  guard.protect(path);
  guard.protect(flags->read_from);
  guard.protect(sanitized->files);
  std::vector<Output> outputs(1);
  outputs.front() = {output, std::move(sanitized->text)};
  const auto written = guard.write(outputs);
  return written ? 0 : reporter.report(written.error());
}

int sanitize_folder(const std::string& path, const Arguments& arguments, Project& project,
                    Reporter& reporter) {
  const auto most_threads = threads_of(arguments);
  if (!most_threads) return reporter.report(most_threads.error());
  TreeOptions options{path, arguments.last(Option::output).value_or(""), arguments.has(Option::check),
                      *most_threads};
  if (options.output == "-" || (options.output.empty() && !options.only_check)) {
    return reporter.report({"a folder needs -o and a folder for its copy, or --check"});
  }
  const bool on_terminal = shows_progress();
  if (on_terminal) {
    options.progress = [](size_t done, size_t total) {
      if (done == total || done % (total / 200 + 1) == 0)
        print_error(concat("\rsanitizing ", done, '/', total));
    };
  }
  options.guard.protect(arguments.response_files);
  const auto report = sanitize_tree(options, project);
  if (on_terminal) print_error("\r\x1B[K");
  if (!report) return reporter.report(report.error());

  reporter.report(report->diagnostics);
  for (const std::string& problem : report->problems) reporter.report({problem});
  if (options.only_check) {
    for (const std::string& changed : report->changed) list(changed, reporter);
  } else if (on_terminal) {
    print_error(concat(counted(report->files, "file"), ", ", report->changed.size(), " changed\n"));
  }
  const bool failed = has_errors(report->diagnostics) || !report->problems.empty();
  return failed || (options.only_check && !report->changed.empty()) ? 1 : 0;
}

int sanitize_path(const Arguments& arguments, Reporter& reporter) {
  const Strings inputs = arguments.values(Option::input);
  if (inputs.size() != 1) return reporter.report({"sanitize takes one file or folder; see --help"});
  const std::string& path = inputs.front();
  Project project(arguments, arguments.last(Option::database).value_or(""));
  if (arguments.has(Option::database)) {
    if (const auto listed = project.database_files(path); !listed) return reporter.report(listed.error());
  }
  return (is_folder(path) ? sanitize_folder : sanitize_one)(path, arguments, project, reporter);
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
    group::reading | group::running | group::style | group::including | group::reporting | group::parallel |
        group::output | group::project | group::sanitize_only,
    with_reporter<sanitize_path>};

}  // namespace glyphcc::cli
