#include "driver/link.h"

#include <algorithm>
#include <unordered_map>

#include "backends/nvjitlink.h"
#include "binary/archive.h"
#include "binary/elf.h"
#include "binary/linkable.h"
#include "binary/symbols.h"
#include "diagnostics/policy.h"
#include "driver/build_state.h"
#include "driver/opencl_job.h"

namespace glyphcc {
namespace {

/// A linker has no table of names, so all that looks mangled in `text` is taken to be, but for `ascii_names`.
NameTable names_in(std::string_view text, const Strings& ascii_names) {
  NameTable names{.ascii_names = ascii_names};
  if (const std::string readable = demangle(text); !is_ascii(readable)) names.add(readable);
  names.finish();
  return names;
}

std::string readable(std::string_view text, const Strings& ascii_names) {
  return names_in(text, ascii_names).restore(text);
}

Result<> add_symbols(BuildState& state, const Strings& opencl_kernels) {
  auto symbols =
      state.target.starts_with(opencl_target_prefix) ? Symbols{opencl_kernels} : read_symbols(state.image);
  if (!symbols) return symbols.error();
  const NameTable names =
      names_in(join(symbols->kernels, " ") + ' ' + join(symbols->variables, " "), state.ascii_names);
  for (const std::string& symbol : symbols->kernels)
    state.kernels.push_back({users_name(symbol, names), symbol});
  for (const std::string& symbol : symbols->variables)
    state.variables.push_back({users_name(symbol, names), symbol});
  return {};
}

Result<> restore_original_symbols(BuildState& state) {
  const auto restore = [&](std::string_view name) {
    return name.starts_with("_Z") ? std::string(name) : readable(name, state.ascii_names);
  };
  auto cubin = rename_symbols(std::move(state.image), restore);
  if (!cubin) return cubin.error();
  state.image = std::move(*cubin);
  for (Symbol& expression : state.expressions) expression.symbol = restore(expression.symbol);
  return {};
}

/// The architecture of PTX or a cubin, which is thereby checked.
Result<Arch> arch_of(std::string_view image) {
  const auto archs = TargetArchs::read(image);
  if (!archs) return archs.error();
  if (!read_symbols(image)) return Error{"it is not PTX, a cubin or LTO-IR"};
  return archs->entries().front();
}

/// nvJitLink trusts its inputs, and it takes the first of two definitions without failing.
Result<Arch> check_inputs(const LinkJob& job) {
  std::vector<std::pair<const NamedText*, std::vector<Arch>>> archs;
  std::unordered_map<std::string, const NamedText*> definers;
  for (const NamedText& input : job.inputs) {
    if (is_ltoir(input.text)) continue;
    auto found = linkable_archs(input.text);
    const auto symbols = !found                          ? found.error()
                         : has_archive_magic(input.text) ? Symbols()
                                                         : read_symbols(input.text);
    if (!symbols) return Error{concat("cannot link ", input.name, ": ", symbols.error().message)};
    archs.emplace_back(&input, std::move(*found));
    for (const std::string& symbol : symbols->exported) {
      const auto [first, is_new] = definers.emplace(symbol, &input);
      if (is_new) continue;
      return Error{
          concat("'", readable(symbol, job.ascii_names), "' is defined in both ", first->second->name,
                 " and ", input.name, "; remove one, or make it static or inline"),
          Status::source_error};
    }
  }
  if (job.target.empty() && archs.empty())
    return Error{"linking LTO-IR needs an architecture; give -arch=sm_NN"};
  const auto age = [](const Arch& arch) {
    return std::pair(arch.version, arch.suffix == 'a' ? 'z' : arch.suffix);
  };
  // An archive may be built for every architecture, so it has a say only among archives.
  const auto is_archive = [](const auto& entry) { return has_archive_magic(entry.first->text); };
  const bool only_archives = std::ranges::all_of(archs, is_archive);
  Arch newest;
  for (const auto& entry : archs) {
    if (only_archives || !is_archive(entry))
      newest = std::ranges::max(newest, std::ranges::max(entry.second, {}, age), {}, age);
  }
  auto target = job.target.empty() ? newest : Arch::parse(job.target);
  if (!target) return target;
  if (std::exchange(target->kind, Arch::Kind::sm) != Arch::Kind::sm && !job.target.empty())
    return Error{concat("a link makes a cubin; use ", target->name(), " in place of ", job.target)};
  for (const auto& [input, own] : archs) {
    if (std::ranges::any_of(own, [&](const Arch& arch) { return can_link(arch, *target); })) continue;
    return Error{concat(input->name, " is for ", own.front().name(), ", which cannot be linked for ",
                        target->name(), "; compile it for that architecture")};
  }
  return target;
}

/// nvJitLink ends a failure with a line of its own, such as `ERROR 9: finish`, which adds nothing to an
/// error.
std::vector<Diagnostic> diagnose_link(const CompileReply& reply, const LinkJob& job) {
  std::vector<LogEntry> entries = parse_log(reply.log);
  reword_opencl_log(entries);
  const bool explained = std::ranges::count(entries, Severity::error, &LogEntry::severity) != 0;
  std::vector<Diagnostic> diagnostics;
  for (LogEntry& entry : entries) {
    if (const size_t at = entry.text.find("link error: error: "); at != std::string::npos) {
      entry = {{entry.text.substr(at + std::string_view("link error: error: ").size())}};
    } else if (entry.text.starts_with("ERROR ") && (explained || entries.size() > 1)) {
      continue;
    }
    const bool is_cause = !entry.known && !explained && reply.status != Status::ok;
    diagnostics.push_back(
        {is_cause ? Severity::error : entry.severity, entry.code, readable(entry.text, job.ascii_names)});
    if (contains(entry.text, "Undefined reference") || contains(entry.text, "Unresolved extern"))
      diagnostics.back().notes.push_back({{}, "link the unit that defines it, compiled with -rdc"});
  }
  apply_warning_flags(job.flags.warnings, diagnostics);
  return diagnostics;
}

Result<> link(LinkJob& job, Executor& executor, BuildState& state) {
  LinkRequest request{Backend::opencl, job.target, {}, job.flags.passed};
  if (!job.target.starts_with(opencl_target_prefix)) {
    const auto arch = check_inputs(job);
    const auto linker = arch ? find_nvjitlink(job.flags.nvrtc) : arch.error();
    if (!linker) return linker.error();
    state.target = arch->name();
    request = {Backend::nvrtc, *linker, {}, nvjitlink_options(job.flags), state.target};
  }
  request.inputs = std::move(job.inputs);
  CompileReply reply = executor.link(request, job.flags.limits);
  state.options = request.options;
  state.log = reply.log;
  state.diagnostics = diagnose_link(reply, job);
  if (!reply.problem.empty()) return Error{reply.problem, reply.status};
  if (has_errors(state.diagnostics)) {
    state.status = Status::source_error;
    return {};
  }
  if (reply.status != Status::ok) return Error{"the linker failed, and reported no error", reply.status};
  state.image = std::move(reply.image);
  state.expressions = job.expressions;
  if (auto restored = job.original_symbols ? restore_original_symbols(state) : Result<>(); !restored)
    return restored;
  return add_symbols(state, reply.kernels);
}

Result<> adopt(BuildState& state, const Limits& limits, Executor& executor) {
  if (state.target.starts_with(opencl_target_prefix)) {
    const CompileReply reply = executor.link({.backend = Backend::opencl,
                                              .linker = state.target,
                                              .inputs = {{"this", state.image}},
                                              .only_load = true},
                                             limits);
    state.log = reply.log;
    if (reply.status == Status::ok) return add_symbols(state, reply.kernels);
    if (reply.status == Status::bad_request) return Error{reply.problem};
    return Error{concat("the driver of ", state.target,
                        " fails on this binary, which may be damaged; build it again")};
  }
  const auto stated = Arch::parse(state.target);
  if (is_ltoir(state.image)) {
    if (stated && stated->kind == Arch::Kind::lto) return {};
    return Error{"the binary is LTO-IR; give its target as lto_NN"};
  }
  const auto arch = arch_of(state.image);
  if (!arch) return Error{"the binary cannot be used: " + arch.error().message};
  if (!state.target.empty() && state.target != arch->name())
    return Error{concat("the binary is for ", arch->name(), ", not for ", state.target)};
  state.target = arch->name();
  return add_symbols(state, {});
}

}  // namespace

bool can_link(const Arch& code, const Arch& target) {
  const Arch as_ptx{Arch::Kind::compute, code.version, code.suffix};
  return TargetArchs({code.kind == Arch::Kind::lto ? as_ptx : code})
      .runs_on(target.version / 10, target.version % 10);
}

Build run_link(LinkJob job, Executor& executor) {
  BuildState state{.target = job.target, .ascii_names = job.ascii_names};
  if (const auto linked = link(job, executor, state); !linked) state.fail(linked.error());
  return make_build(std::move(state));
}

Build adopt_binary(std::string bytes, const std::string& target, const Limits& limits, Executor& executor) {
  BuildState state{.target = target, .image = std::move(bytes)};
  if (const auto adopted = adopt(state, limits, executor); !adopted) state.fail(adopted.error());
  return make_build(std::move(state));
}

}  // namespace glyphcc
