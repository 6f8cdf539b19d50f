// `glyphcc check`.
#include "cli/command.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "base/policy.h"
#include "cli/file_loop.h"
#include "options/sources.h"
#include "os/cache_folder.h"
#include "os/paths.h"
#include "pipeline/fix.h"
#include "pipeline/includers.h"
#include "pipeline/targets.h"
#include "text/unicode.h"
#include "tools/check/python_files.h"

namespace glyphcc::cli {
namespace {

struct Item {
  std::string path;
  bool named = false;  ///< It was on the command line, and not found in a folder.
};

/// The real paths of the unit's files, but for those that only branches include which may be dead.
Strings reached_files(const Unit& unit) {
  Strings paths;
  for (const File& file : unit.files) {
    if (file.on_disk && (unit.preprocessed ? file.is_live({}) : file.reach == Reach::always))
      paths.push_back(real_path(file.name));
  }
  return paths;
}

class Checker {
 public:
  Checker(const Arguments& arguments, Reporter& reporter, unsigned threads)
      : project(arguments, arguments.last(Option::database).value_or("")),
        reporter_(reporter),
        threads_(threads) {}

  /// One at a time, since two files may share a header. A repair can uncover another, as a closing quote
  /// does.
  void fix(const std::vector<Item>& items, const Strings& roots) {
    Executor executor(Executor::Mode::isolated);
    const auto may_change = [&](const std::string& path) {
      const auto holds = [&](const std::string& root) {
        return is_within(real_path(path), real_path(is_folder(root) ? root : parent_path(root)));
      };
      const auto excluded = project.is_excluded(path);
      return std::ranges::any_of(roots, holds) && excluded && !*excluded;
    };
    for (const Item& item : items) {
      if (source_kind(item.path) == SourceKind::header && mended_.contains(real_path(item.path))) continue;
      for (int round = 0; round < most_rounds_of_fixes && item.path != "-"; ++round) {
        if (is_python(item.path)) {
          const auto made = may_change(item.path) ? python_.fix(item.path, executor) : size_t{0};
          if (!made) status_ = std::max(status_, static_cast<Status>(reporter_.report(made.error())));
          if (!made || *made == 0) break;
          fixed_ += *made;
          continue;
        }
        const auto job = make_job(item);
        const auto prepared = job ? prepare_for_checks(*job, executor) : job.error();
        auto fixed = prepared ? fix_files(prepared->unit, job->flags, may_change) : Fixed();
        if (prepared && fixed && fixed->repairs == 0 &&
            (item.named || source_kind(item.path) != SourceKind::header)) {
          auto migrated = migrate_files(*job, prepared->unit, executor, may_change);
          if (migrated) extend(migrated->withheld, fixed->withheld);
          fixed = std::move(migrated);
        }
        if (!fixed) {
          status_ = std::max(status_, static_cast<Status>(reporter_.report(fixed.error())));
          break;
        }
        for (const std::string& reason : fixed->withheld) {
          if (shown_.insert(reason).second) print_error(concat("glyphcc: ", printable(reason), '\n'));
        }
        if (prepared && fixed->repairs == 0) {
          for (std::string& path : reached_files(prepared->unit)) mended_.insert(std::move(path));
        }
        if (fixed->repairs == 0) break;
        fixed_ += fixed->repairs;
      }
    }
  }

  /// A header that a file before it has reached is left out, whether or not a thread has started on it. So in
  /// a log, the number of threads changes nothing.
  void check(const std::vector<Item>& items) {
    Strings paths;
    for (const Item& item : items) paths.push_back(item.path);
    ExecutorPool executors(Executor::Mode::isolated, Executor::life_for(items.size(), threads_));
    std::vector<FileVerdict> verdicts(items.size());
    const auto is_covered = [&](const Item& item) {
      const std::scoped_lock lock(reached_mutex_);
      return reached_.contains(real_path(item.path)) && is_optional(item);
    };
    const auto work = [&](size_t index) {
      if (!is_covered(items[index])) verdicts[index] = check_one(items[index], *executors.borrow());
    };
    const auto tell = [&](size_t index) {
      FileVerdict verdict = std::exchange(verdicts[index], {});
      if (!is_covered(items[index])) report(std::move(verdict), items[index]);
    };
    for_each_file(paths, {threads_, work, tell});
  }

  /// Checks the named ones through a file that includes them, if there is one, and the others by themselves.
  /// Those that a file of `checked` reaches need neither.
  void check_headers(std::vector<Item> headers, const std::vector<Item>& checked) {
    const auto drop_reached = [&] {
      std::erase_if(headers, [&](const Item& header) { return reached_.contains(real_path(header.path)); });
    };
    drop_reached();
    Executor executor(Executor::Mode::isolated);
    Includers includers;
    const std::string here = absolute_path(".");
    const auto job_for = [&](const std::string& path) { return make_job({path, true}); };
    Strings paths;  // One that serves several headers is checked once.
    for (const Item& item : checked) paths.push_back(absolute_path(item.path));
    std::vector<Item> items;
    std::erase_if(headers, [&](const Item& header) {
      const std::string path =
          is_optional(header) ? "" : includers.find(header.path, {project, job_for, paths, {here}}, executor);
      if (path.empty()) return false;
      if (std::ranges::count(paths, absolute_path(path)) == 0) {
        paths.push_back(absolute_path(path));
        items.push_back({is_within(path, here) ? relative_path(path, here) : path, true});
      }
      return true;
    });
    check(items);
    drop_reached();
    check(headers);
  }

  int finish(bool with_count) {
    if (fixed_ != 0) print_error(concat("glyphcc: made ", counted(fixed_, "repair"), '\n'));
    std::string kernels = kernels_ == 0 ? "" : concat("; ", counted(kernels_, "kernel"), " in Python");
    if (uncompiled_ != 0) kernels += concat(", ", uncompiled_, " not compiled (-v says why)");
    if (with_host_code_ != 0)
      kernels += concat("; ", with_host_code_,
                        " with host code had only the Unicode checks, since nvcc's need Linux");
    if (with_count || uncompiled_ != 0 || with_host_code_ != 0)
      print_error(concat(counted(read_.size(), "file"), " checked: ", counted(errors_, "error"), ", ",
                         counted(warnings_, "warning"), compilers_.summary(), kernels, '\n'));
    return static_cast<int>(status_);
  }

  Project project;

 private:
  /// Whether it is a header that needs no check of its own once another file has reached it. One that is
  /// named must be compiled, unless there is no compiler.
  bool is_optional(const Item& item) {
    if (source_kind(item.path) != SourceKind::header) return false;
    if (!item.named) return true;
    const auto flags = project.flags_for(item.path);
    return flags && flags->backend == Backend::none;
  }

  Result<Job> make_job(const Item& item) {
    auto jobs = make_jobs(item);
    if (!jobs) return jobs.error();
    return std::move(jobs->front());
  }

  /// One for each distinct entry of the file.
  Result<std::vector<Job>> make_jobs(const Item& item) {
    auto all = project.all_flags_for(item.path);
    if (!all) return all.error();
    const auto source = read_source(item.path, all->front().limits);
    if (!source) return source.error();
    std::vector<Job> jobs;
    for (Flags& flags : *all) {
      // A header may be a fragment, and host code needs its build's flags. Neither is compiled unasked.
      const SourceKind kind = source_kind(item.path);
      const bool has_entry = kind == SourceKind::host && flags.has_compiler() && project.has_entry(item.path);
      if (!item.named && kind != SourceKind::kernel && !has_entry) flags.backend = Backend::none;
      jobs.push_back({.main = *source,
                      .flags = std::move(flags),
                      .check_only = true,
                      .seeks_warnings = true,
                      .cache_dir = default_cache_dir()});
    }
    return jobs;
  }

  FileVerdict check_one(const Item& item, Executor& executor) {
    if (is_python(item.path)) return python_.check(item.path, executor);
    const auto jobs = make_jobs(item);
    if (!jobs) return {jobs.error().status, jobs.error()};
    FileVerdict verdict;
    for (const Job& job : *jobs) {
      for (const Outcome& outcome : check_targets(job, executor, Until::failure)) {
        verdict.status = std::max(verdict.status, outcome.status());
        if (outcome.failure) verdict.failure = outcome.failure;
        extend(verdict.diagnostics, outcome.diagnostics);
        for (const std::string& path : dependencies(outcome.prepared.unit))
          verdict.files.push_back(real_path(path));
        extend(verdict.reached, reached_files(outcome.prepared.unit));
        if (outcome.request) verdict.compiler = outcome.compiler->facts.name;
        verdict.lacks_nvcc |= outcome.lacks_nvcc;
        if (job.flags.verbose) verdict.commands += describe(outcome);
      }
    }
    if (verdict.status == Status::compiler_failure) verdict.failure->message.insert(0, item.path + ": ");
    return verdict;
  }

  void report(FileVerdict verdict, const Item& item) {
    std::erase_if(verdict.diagnostics,
                  [&](Diagnostic diagnostic) {  // A header's fault is shown once, by any path.
                    if (!diagnostic.place.file.empty())
                      diagnostic.place.file = real_path(diagnostic.place.file);
                    return !shown_.insert(identity(diagnostic)).second;
                  });
    print_error(verdict.commands);
    for (const std::string& remark : verdict.remarks) {
      if (shown_.insert(remark).second) print_error(concat("glyphcc: ", printable(remark), '\n'));
    }
    with_host_code_ += verdict.lacks_nvcc ? 1 : 0;
    kernels_ += verdict.kernels;
    uncompiled_ += verdict.uncompiled;
    if (!verdict.compiler.empty()) ++compilers_.files[verdict.compiler];
    reporter_.report(verdict.diagnostics, item.path == "-" ? "<stdin>" : item.path);
    errors_ += count(verdict.diagnostics, Severity::error);
    warnings_ += count(verdict.diagnostics, Severity::warning);
    read_.insert(verdict.files.begin(), verdict.files.end());
    {
      const std::scoped_lock lock(reached_mutex_);
      reached_.insert(verdict.reached.begin(), verdict.reached.end());
    }
    status_ = std::max(status_, verdict.status);
    if (!verdict.failure || !shown_.insert(verdict.failure->message).second) return;
    reporter_.report(*verdict.failure);
    ++errors_;
  }

  Reporter& reporter_;
  unsigned threads_;
  PythonFiles python_{project};
  std::unordered_set<std::string> shown_, read_, reached_, mended_;
  std::mutex reached_mutex_;
  CompilerCounts compilers_;
  Status status_ = Status::ok;
  size_t errors_ = 0, warnings_ = 0, fixed_ = 0, kernels_ = 0, uncompiled_ = 0, with_host_code_ = 0;
};

int check(const Arguments& arguments, Reporter& reporter) {
  const auto most_threads = threads_of(arguments);
  if (!most_threads) return reporter.report(most_threads.error());
  Checker checker(arguments, reporter, *most_threads);
  Strings roots = arguments.values(Option::input);
  if (roots.empty() && arguments.has(Option::database)) {
    auto files = checker.project.database_files(".");
    if (!files) return reporter.report(files.error());
    roots = std::move(*files);
  }
  if (roots.empty()) return reporter.report({"check needs a file or a folder; see --help"});

  std::vector<Item> items, headers;
  bool several = roots.size() > 1;
  for (const std::string& root : roots) {
    const bool walked = is_folder(root);
    const auto paths =
        walked ? find_sources(root, checker.project, FolderSearch::sources_and_python) : Strings{root};
    if (!paths) return reporter.report(paths.error());
    several |= walked;
    for (const std::string& path : *paths) {
      const SourceKind kind = source_kind(path);
      const bool may_be_header = kind == SourceKind::none && !is_python(path) && is_file(path) &&
                                 !arguments.has(Option::language) && !checker.project.has_entry(path);
      (kind == SourceKind::header || may_be_header ? headers : items).push_back({path, !walked});
    }
  }
  if (arguments.has(Option::fix)) {
    checker.fix(items, roots);
    checker.fix(headers, roots);
  }
  checker.check(items);
  checker.check_headers(std::move(headers), items);
  return checker.finish(several);
}

}  // namespace

constexpr CommandInfo check_command{
    "check",
    "PATH... [-p BUILD] [--fix] [OPTION...]",
    "Report what the compiler says, and write no output",
    R"(Each file is checked by the compiler of its compilation-database entry; with no entry by NVRTC, or by nvcc
if it has host code. A header is checked through a file that includes it. The kernels of .py and .ipynb files
are compiled as their frameworks would; the Python is never run.

example:
  glyphcc check src -p build
  glyphcc check --backend=none --fix src      the Unicode checks alone, with no toolkit
)",
    group::flags | group::reporting | group::parallel | group::project | group::check_only,
    with_reporter<check>};

}  // namespace glyphcc::cli
