#include "backends/nvcc/nvcc.h"

#include <algorithm>

#include "backends/nvrtc/toolkit.h"
#include "options/sources.h"
#include "support/paths.h"

namespace glyphcc {
namespace {

bool is_option(std::string_view word, std::string_view list) {
  return is_listed(word.substr(0, word.find('=')), list);
}

/// The flags that are not the preprocessor's, less those that a check must not or cannot have.
Strings compiler_options(const Flags& flags) {
  constexpr std::string_view needless =
      "-c --compile -src-in-ptx --source-in-ptx -keep --keep -save-temps --save-temps -run --run "
      "-default-device --device-as-default-execution-space -device-int128 --device-int128 -minimal --minimal "
      "-pch --pch -pch-dir --pch-dir -builtin-move-forward --builtin-move-forward -builtin-initializer-list "
      "--builtin-initializer-list -no-source-include --no-source-include";
  Strings all = flags.nvcc_only;
  extend(all, flags.passed);
  Strings options;
  for (size_t i = 0; i < all.size(); ++i) {
    if (is_option(all[i], "-code --gpu-code")) {
      ++i;
    } else if (is_option(all[i], "-Xcompiler --compiler-options -Xclang") && i + 1 < all.size()) {
      extend(options, {all[i], all[i + 1]});
      ++i;
    } else if (!is_option(all[i], needless)) {
      options.push_back(all[i]);
    }
  }
  if (!flags.standard.empty()) options.push_back("-std=" + flags.standard);
  return options;
}

std::string as_operand(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

void add_preprocessor_options(const Source& main, const Flags& flags, Session& session) {
  for (const std::string& folder : flags.include_dirs) extend(session.first_options, {"-I", folder});
  for (const std::string& folder : flags.system_dirs) extend(session.first_options, {"-isystem", folder});
  for (const Macro& macro : flags.macros)
    extend(session.last_options, {macro.defined ? "-D" : "-U", macro.text});
  for (const std::string& path : flags.forced_includes) extend(session.last_options, {"-include", path});
  // As a main file, a header would draw warnings for `#pragma once` and for all that it leaves unused.
  if (source_kind(main.name) == SourceKind::header) {
    extend(session.last_options, {"-include", as_operand(main.name)});
  } else {
    session.main = as_operand(main.name);
  }
}

}  // namespace

Result<NativeCheck> plan_check(const Source& main, const std::vector<Source>& buffers, const Flags& flags,
                               std::string_view arch, const std::string& folder) {
  NativeCheck check{
      {.folder = folder, .charsets = flags.charsets, .limits = flags.limits, .buffers = {main}}};
  Session& session = check.session;
  extend(session.buffers, buffers);
  add_preprocessor_options(main, flags, session);

  const bool has_host_entry = !flags.compiler.empty() && !is_nvcc(flags.compiler);
  const bool is_host_code = source_kind(main.name) == SourceKind::host && !flags.compiler.empty() &&
                            (has_host_entry || flags.language != "cu");
  session.stub = join_path(folder, !is_host_code ? "stub.cu" : "stub" + extension(main.name));
  if (auto written = write_file(session.stub, ""); !written) return written.error();
  // Clang's flags for a CUDA file are of no use to nvcc.
  check.options =
      compiler_options(has_host_entry && !is_host_code ? Flags{.standard = flags.standard} : flags);

  if (has_host_entry && is_host_code) {
    session.compiler = session.linker = flags.compiler;
    check.options.emplace_back("-fsyntax-only");
  } else {
    const auto nvcc = is_nvcc(flags.compiler) && !find_program(flags.compiler).empty()
                          ? find_program(flags.compiler)
                          : find_nvcc(flags.nvrtc);
    if (!nvcc) return nvcc.error();
    session.toolkit_dirs = nvcc_include_dirs(*nvcc);
    check.command = {{*nvcc}, choose_host_compiler(take_host_compiler(check.options), session)};
    if (arch.empty() && !flags.archs.empty()) arch = flags.archs.front();
    if (!arch.empty()) check.options.push_back("-arch=" + replace_all(arch, "lto_", "compute_"));
    if (flags.relocatable) check.options.emplace_back("-rdc=true");
    extend(check.options, {"-c", "-Xcompiler", "-fsyntax-only", "-o", join_path(folder, "stub.o")});
  }
  if (find_program(session.compiler).empty()) {
    return Error{concat("the host compiler '", session.compiler,
                        "' was not found; install it, or check with --backend=nvrtc or --backend=none")};
  }
  return check;
}

CompileReply run_check(const NativeCheck& check, const std::atomic<bool>* cancelled) {
  const Session& session = check.session;
  const auto link = publish(session);
  if (!link) return {link.error().status, link.error().message};
  Command command{{*link, std::string(limited_argument)}, check.command.environment};
  const bool uses_nvcc = !check.command.arguments.empty();
  extend(command.arguments,
         uses_nvcc ? Strings{check.command.arguments.front(), "-ccbin", *link} : Strings{*link});
  extend(command.arguments, check.options);
  command.arguments.push_back(session.stub);
  // So that a compiler that is killed leaves nothing behind, and speaks the language of the log parser.
  extend(command.environment, {"TMPDIR=" + session.folder, "LC_ALL=C"});

  const auto finished = run(command, {.deadline = Deadline::after(session.limits.seconds, cancelled)});
  if (!finished) return {finished.error().status, finished.error().message};
  const std::string who = uses_nvcc ? "nvcc" : file_name(session.compiler);
  if (finished->timed_out) {
    return {Status::compiler_failure,
            who + (cancelled && *cancelled ? " was cancelled"
                                           : " ran out of time; raise the limit with --timeout")};
  }
  const std::string& log = finished->err;
  if (finished->ending.signal != 0 || contains(log, "' died due to signal") ||
      contains(log, "internal compiler error")) {
    return {Status::compiler_failure, who + " crashed; if it ran out of memory, raise --max-memory", log};
  }
  if (std::string_view refusal = log; finished->ending.status != 0 && consume(refusal, "nvcc fatal"))
    return {Status::bad_request,
            concat("nvcc refused its options", trim(refusal.substr(0, refusal.find('\n'))))};
  return {finished->ending.status == 0 ? Status::ok : Status::source_error, {}, log};
}

}  // namespace glyphcc
