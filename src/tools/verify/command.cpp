// `glyphcc verify`.
#include "cli/command.h"

#include <algorithm>
#include <unordered_set>

#include "cli/file_loop.h"
#include "compilers/toolkit.h"
#include "options/sources.h"
#include "os/cache_folder.h"
#include "os/paths.h"
#include "os/write_guard.h"
#include "text/unicode.h"
#include "tools/verify/report.h"
#include "tools/verify/verify.h"
#include "worker/executor_pool.h"

namespace glyphcc::cli {
namespace {

using Verdict = Verification::Verdict;

/// Each file once, so that no two threads update the same.
Result<Strings> find_files(const Strings& roots, Project& project) {
  if (roots.empty()) return Error{"verify needs a file or a folder; see --help"};
  Strings files;
  std::unordered_set<std::string> known;
  for (const std::string& root : roots) {
    const bool walked = is_folder(root);
    auto paths = walked ? find_sources(root, project) : Strings{root};
    if (!paths) return paths.error();
    std::erase_if(*paths,
                  [&](const std::string& path) { return walked && source_kind(path) != SourceKind::kernel; });
    if (paths->empty()) return Error{concat("'", root, "' holds no .cu or .cl file to verify")};
    for (const std::string& path : *paths) {
      if (known.insert(real_path(path)).second) files.push_back(path);
    }
  }
  return files;
}

class Run {
 public:
  Run(const Arguments& arguments, Reporter& reporter, unsigned threads)
      : project(arguments, arguments.last(Option::database).value_or("")),
        reporter_(reporter),
        threads_(threads),
        options_{arguments.has(Option::update), default_cache_dir()} {}

  Suite verify(const Strings& paths, std::string name, const std::optional<std::string>& nvrtc) {
    Suite suite{std::move(name), std::vector<Verification>(paths.size())};
    ExecutorPool executors(Executor::Mode::isolated, Executor::life_for(paths.size(), threads_));
    const auto work = [&](size_t index) {
      auto flags = project.flags_for(paths[index]);
      if (flags && nvrtc) flags->nvrtc = *nvrtc;
      Verification result = flags
                                ? verify_file(paths[index], std::move(*flags), *executors.borrow(), options_)
                                : Verification{.path = paths[index],
                                               .verdict = Verdict::broken,
                                               .status = flags.error().status,
                                               .reason = flags.error().message};
      result.actual.clear();
      suite.files[index] = std::move(result);
    };
    const auto tell = [&](size_t index) {
      guard.protect(std::exchange(suite.files[index].inputs, {}));
      report(suite.files[index]);
    };
    for_each_file(paths, {threads_, work, tell});
    return suite;
  }

  void say(std::string_view text) const { (reporter_.writes_standard_output() ? print_error : print)(text); }

  Project project;
  WriteGuard guard;
  CompilerCounts compilers;
  Status status = Status::ok;

 private:
  void report(const Verification& file) {
    status = std::max(status, file.status);
    print_error(file.commands);
    if (!file.compiler_name.empty()) ++compilers.files[file.compiler_name];
    const std::string subject =
        concat(printable(file.path),
               file.compiler.backend == Backend::none ? "" : concat(" (", to_string(file.compiler), ')'));
    if (file.verdict == Verdict::updated) say(concat("updated ", subject, '\n'));
    if (file.verdict == Verdict::skipped) say(concat("skipped ", subject, ": ", file.reason, '\n'));
    if (file.verdict == Verdict::failed) say(concat("FAILED ", subject, '\n'));
    if (file.verdict == Verdict::broken) {
      say(concat("BROKEN ", subject, '\n'));
      reporter_.report({file.reason, file.status});
    }
    reporter_.report(file.faults);
  }

  Reporter& reporter_;
  unsigned threads_;
  VerifyOptions options_;
};

int verify(const Arguments& arguments, Reporter& reporter) {
  const auto most_threads = threads_of(arguments);
  if (!most_threads) return reporter.report(most_threads.error());
  Run run(arguments, reporter, *most_threads);
  const auto paths = find_files(arguments.values(Option::input), run.project);
  if (!paths) return reporter.report(paths.error());
  const Strings compilers = arguments.values(Option::nvrtc);
  const bool reads_input = std::ranges::count(*paths, "-") != 0;
  if (arguments.has(Option::update) && compilers.size() > 1)
    return reporter.report({"--update follows one compiler; give --nvrtc once"});
  if (reads_input && (arguments.has(Option::update) || compilers.size() > 1))
    return reporter.report({"standard input cannot be updated or read twice; give a file"});

  const auto junit = arguments.last(Option::junit);
  run.guard.protect(*paths);
  run.guard.protect(arguments.response_files);
  if (const auto allowed = junit ? run.guard.check(*junit) : Result<>(); !allowed)
    return reporter.report(allowed.error());

  Strings names;
  for (const std::string& compiler : compilers) {
    const auto toolkit = find_toolkit(compiler);
    if (!toolkit) return reporter.report(toolkit.error());
    names.push_back(concat("nvrtc ", toolkit->major, '.', toolkit->minor));
  }
  std::vector<Suite> suites;
  if (compilers.empty()) suites.push_back(run.verify(*paths, "glyphcc", std::nullopt));
  for (size_t index = 0; index < compilers.size(); ++index)
    suites.push_back(run.verify(*paths, names[index], compilers[index]));

  if (suites.size() > 1) run.say(render_matrix(suites));
  run.say(concat(render_summary(suites), paths->size() > 1 ? run.compilers.summary() : "", '\n'));
  if (junit) {
    if (const auto written = run.guard.write({{*junit, render_junit(suites)}}); !written)
      return reporter.report(written.error());
  }
  return static_cast<int>(run.status);
}

}  // namespace

constexpr CommandInfo verify_command{
    "verify",
    "PATH... [--update] [--junit FILE] [OPTION...]",
    "Compare what the compiler says with what comments expect",
    R"(The comments are those of Clang's -verify, with columns, conditions and expectations on the PTX. In a
folder, each .cu and .cl file is a test. Repeat --nvrtc to run each with several versions.

example:
  // verify-flags: -std=c++17
  // expected-error@+1:6 {{"τ" is undefined}}
  *x = τ;

  glyphcc verify tests --junit report.xml
)",
    group::flags | group::reporting | group::parallel | group::project | group::verify_only,
    with_reporter<verify>};

}  // namespace glyphcc::cli
