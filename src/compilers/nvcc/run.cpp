// Runs nvcc or a host compiler once, in a scratch folder, and collects its reply.
#include "compilers/nvcc/run.h"

#include "base/hash.h"
#include "binary/ptx.h"
#include "compilers/nvcc/back_end.h"
#include "compilers/nvcc/dependencies.h"
#include "compilers/nvcc/log.h"
#include "explain/advice/command_line.h"
#include "explain/libraries.h"
#include "os/paths.h"
#include "os/process.h"

namespace glyphcc {
namespace {

/// What has gone wrong that is no fault of the source.
Result<> check_ending(const Finished& finished, const std::string& who, const std::atomic<bool>* cancelled) {
  if (finished.timed_out) {
    return Error{who + (cancelled && *cancelled ? " was cancelled"
                                                : " ran out of time; raise the limit with --timeout"),
                 Status::compiler_failure};
  }
  const std::string& log = finished.err;
  if (finished.ending.signal != 0 || contains(log, "' died due to signal") ||
      contains(log, "internal compiler error"))
    return Error{who + " crashed; if it ran out of memory, raise --max-memory", Status::compiler_failure};
  if (std::string_view refusal = log; finished.ending.status != 0 && consume(refusal, "nvcc fatal")) {
    const std::string cure = cure_for_command(log, {});
    return Error{concat("nvcc refused its options", trim(refusal.substr(0, refusal.find('\n'))),
                        cure.empty() ? "" : "; ", cure)};
  }
  return {};
}

/// The text that nvcc's compiler of device code has read, among the files that `--keep` has left in `folder`.
std::string kept_text(const std::string& folder) {
  for (const std::string& name : list_folder(folder)) {
    auto text = name.ends_with(".cpp1.ii") ? read_file(join_path(folder, name)) : Error{};
    if (text) return std::move(*text);
  }
  return {};
}

/// The PTX among those files that the log speaks of, or else the first.
std::string kept_assembly(const std::string& folder, std::string_view log) {
  std::string best;
  for (const std::string& name : list_folder(folder)) {
    if (name.ends_with(".ptx") && (best.empty() || contains(log, name))) best = name;
  }
  auto text = best.empty() ? Error{} : read_file(join_path(folder, best));
  return text ? std::move(*text) : "";
}

/// The PTX for each architecture, which is among those files or is the output.
std::string all_kept_ptx(const std::string& folder) {
  std::string all;
  for (const std::string& name : list_folder(folder)) {
    const auto text =
        name.ends_with(".ptx") || name == "stub.out" ? read_file(join_path(folder, name)) : Error{};
    if (text && is_ptx(*text) && !contains(all, *text)) all += *text;
  }
  return all;
}

/// What keeps the symbols of unnamed namespaces the same from run to run. nvcc makes them from the source's
/// path, which may be a scratch one, and in a file with no ordinary function also from its process number.
Strings repeatable_symbols(const DriverCommand& driver, const Job& job) {
  const std::string seed = "g" + digest(real_path(job.main.name) + join(driver.session.last_options, "\n"));
  Strings options;
  if (driver.session.stub.empty()) options = {"-Xcicc", "--orig_src_path_name", "-Xcicc", seed};
  const auto release = job.flags.passes(Option::random_seed) ? Error{} : nvcc_release(driver.nvcc);
  if (release && release->major >= 13) options.push_back("-frandom-seed=" + seed);
  return options;
}

}  // namespace

Result<Reply> run_driver(const DriverCommand& driver, const Job& job, const Unit& unit,
                         const std::atomic<bool>* cancelled) {
  const FileTime start = driver.session.records_reads ? next_file_clock() : FileTime();
  const auto scratch = ScratchFolder::create();
  if (!scratch) return scratch.error();
  Session session = driver.session;
  session.folder = scratch->path();
  if (session.stub.empty()) {
    session.stub = join_path(session.folder, "stub" + driver.stub_extension);
    if (const auto written = write_file(session.stub, ""); !written) return written.error();
  }
  const auto link = publish(session);
  if (!link) return link.error();

  // In a build folder that has been removed, no relative path led anywhere.
  Command command{{*link, std::string(limited_argument),
                   driver.folder.empty() || is_folder(driver.folder) ? driver.folder : session.folder},
                  driver.environment};
  const std::string output = join_path(session.folder, "stub.out");
  extend(command.arguments, driver.nvcc.empty() ? Strings{*link} : Strings{driver.nvcc, "-ccbin", *link});
  command.arguments.push_back(first_options_mark(session));
  extend(command.arguments, driver.options);
  if (!driver.nvcc.empty()) command.arguments.emplace_back(all_steps_option);
  if (!job.check_only && !driver.nvcc.empty()) extend(command.arguments, repeatable_symbols(driver, job));
  if (!driver.nvcc.empty() && (job.keeps_text || job.keeps_ptx || driver.keeps_assembly))
    extend(command.arguments, {"--keep", "--keep-dir", session.folder});
  extend(command.arguments, {session.stub, "-o", output});
  // So that a compiler that is killed leaves nothing behind, and speaks the language of the log parser.
  extend(command.environment, {"TMPDIR=" + session.folder, "LC_ALL=C"});

  const auto finished = run(command, {.deadline = Deadline::after(session.limits.seconds, cancelled)});
  if (!finished) return finished.error();
  const auto ended =
      check_ending(*finished, driver.nvcc.empty() ? file_name(session.compiler) : "nvcc", cancelled);
  if (!ended) return ended.error();
  Reply reply{.accepted = finished->ending.status == 0,
              .log = finished->err,
              .compiled_lines = lines_in_log(finished->err, compiled_texts(session.folder)),
              .preprocessed = job.keeps_text ? kept_text(session.folder) : "",
              .assembly = driver.keeps_assembly ? kept_assembly(session.folder, finished->err) : ""};
  if (auto image = job.check_only || !reply.accepted ? Error{} : read_file(output))
    reply.image = std::move(*image);
  if (job.keeps_ptx) reply.image = all_kept_ptx(session.folder);
  if (session.records_reads) {
    add_dependencies({driver, session, job.flags, unit, start, job.uses_cache()}, reply);
    reply.reads.is_whole &= reply.accepted || blames_source(reply.log);
  }
  return reply;
}

}  // namespace glyphcc
