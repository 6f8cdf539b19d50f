// A source is first compiled with the headers that the program itself provides, as its ASCII twin would
// be. Only if one is missing do the stand-ins and the toolkit's folders come in.
#include "tools/exec/translate.h"

#include <algorithm>

#include "explain/wording.h"
#include "os/paths.h"
#include "pipeline/symbols.h"
#include "unit/host_headers.h"
#include "unit/stand_ins.h"

namespace glyphcc::exec {
namespace {

/// NVRTC's line about a header that it did not find, or nothing.
std::string_view missing_header_line(std::string_view log) {
  for (const std::string_view line : split(log, '\n')) {
    if (contains(line, missing_header_text) && !line.starts_with(' ')) return line;
  }
  return {};
}

bool extended_search_finds(std::string_view name, const Toolkit& toolkit) {
  return find_stand_in(name) || std::ranges::any_of(toolkit.include_dirs, [&](const std::string& folder) {
           return is_file(join_path(folder, name));
         });
}

bool has_rewrites(const Unit& unit, const Input& input) {
  return unit.files.front().text != replace_all(input.source, "\r\n", "\n") ||
         std::ranges::any_of(unit.files, [](const File& file) { return !file.lexed.output.edits.empty(); });
}

std::string mangled_names_remark(const Attempt& attempt, const NameTable& names) {
  constexpr std::string_view cure = ". Under 'glyphcc exec' the CUDA driver takes either name\n";
  const auto symbols = read_symbols(attempt.ptx);
  if (attempt.ptx.empty() || !symbols)
    return concat("glyphcc: remark: this output has only ASCII names, as 'glyphcc mangle' prints them", cure);
  Strings all = symbols->kernels;
  extend(all, symbols->variables);
  std::string text;
  for (const std::string& symbol : all) {
    const std::string name = names.restore_name(symbol);
    if (name != symbol && !symbol.starts_with("_Z"))
      text += concat("glyphcc: remark: PTX cannot hold the name '", name, "', and has '", symbol, "'", cure);
  }
  return text;
}

class Translation {
 public:
  Translation(const NvrtcCall& call, Strings unread, Executor& executor, const Compile& compile,
              const Report& report)
      : call_(call), executor_(executor), compile_(compile), report_(report), search_{std::move(unread)} {}

  Attempt run(const Attempt* original) {
    auto prepared = prepare_with(search_);
    if (original && !prepared) return *original;
    const bool rewriting_may_help = original && original->result != nvrtc_success &&
                                    !is_missing_header(*original) &&
                                    has_rewrites(prepared->unit, call_.input());
    if (original && !rewriting_may_help) {
      prepared_ = std::move(*prepared);
      attempt_ = *original;
      is_original_ = true;
    } else if (!compile(std::move(prepared))) {
      return attempt_;
    }
    const bool gathers = gathers_headers(call_.input());
    if (gathers && is_missing_header(attempt_) && only_misses_header(attempt_.log))
      return {attempt_.result, unlocated_log()};
    while (!gathers && is_missing_header(attempt_) &&
           widen_search(missing_header(missing_header_line(attempt_.log)))) {
      if (!compile(prepare_with(search_))) return attempt_;
    }
    if (is_original_) try_again(call_.input());
    if (attempt_.result != nvrtc_success && attempt_.result != nvrtc_compilation_error) return attempt_;
    Attempt verdict{attempt_.result, located_log()};
    if (!is_original_ && attempt_.result == nvrtc_success) restore_symbols(verdict);
    return verdict;
  }

 private:
  static bool is_missing_header(const Attempt& attempt) {
    return attempt.result == nvrtc_compilation_error && !missing_header_line(attempt.log).empty();
  }

  /// False if no wider search could find this header.
  bool widen_search(std::string_view missing) {
    // An include of a host header is made empty where it stands, so its file must be read.
    const bool is_of_host = is_host_header(missing);
    const bool reads_more = is_of_host && !std::exchange(search_.unread, {}).empty();
    if (!is_of_host && !extended_search_finds(missing, call_.toolkit())) return false;
    return !std::exchange(search_.extended, true) || reads_more;
  }

  void try_again(Input input) {
    CompileRequest request{.options = input.options};
    for (int more = 0; more < 2; ++more) {
      auto again =
          call_.compiler(search_)->second_try(request, {attempt_.result == nvrtc_success, attempt_.log});
      if (!again) break;
      request = std::move(*again);
      input.options = request.options;
      attempt_ = compile_(input);
    }
  }

  Result<Prepared> prepare_with(const NvrtcCall::Search& search) {
    return prepare(call_.job(), *call_.compiler(search), executor_);
  }

  /// False if glyphcc itself refuses the source; `attempt_` then says so.
  bool compile(Result<Prepared> prepared) {
    is_original_ = false;
    if (!prepared || has_errors(prepared->findings.certain)) {
      attempt_ = compile_(failing_input(call_.input()));
      if (attempt_.result != nvrtc_compilation_error) return false;
      if (!prepared && prepared.error().status == Status::compiler_failure)
        attempt_.result = nvrtc_internal_error;
      attempt_.log = prepared ? report_(prepared->findings.certain)
                              : concat("glyphcc: error: ", prepared.error().message, '\n');
      return false;
    }
    prepared_ = std::move(*prepared);
    Input input = call_.rewritten(prepared_);
    attempt_ = compile_(input);
    try_again(std::move(input));
    return true;
  }

  /// Reads those of the folders that the log speaks of after all, so that it is located there too.
  void read_folders_in_log() {
    const auto is_in_log = [&](const std::string& folder) {
      return contains('\n' + attempt_.log, concat('\n', folder, folder.ends_with('/') ? "" : "/"));
    };
    const Strings toolkit_folders = call_.compiler({})->unit_request(call_.job()).environment.toolkit_dirs;
    if (std::ranges::none_of(search_.unread, [&](const std::string& folder) {
          return is_in_log(folder) && std::ranges::count(toolkit_folders, folder) == 0;
        })) {
      return;
    }
    if (auto whole = prepare_with({{}, search_.extended})) prepared_ = std::move(*whole);
  }

  [[nodiscard]] std::string unlocated_log() const {
    return prepared_.unit.names.characters.empty() ? attempt_.log
                                                   : prepared_.unit.names.restore(attempt_.log);
  }

  std::string located_log() {
    read_folders_in_log();
    if (is_original_) {
      // NVRTC has read the text itself, and its verdict stands.
      for (const FileIndex index : prepared_.unit.files.indices())
        prepared_.assembly.outputs[index] = {prepared_.unit.files[index].text};
      if (attempt_.result == nvrtc_success) prepared_.findings.certain.clear();
    }
    Job job{.flags = {.warnings = call_.job().flags.warnings}};
    // NVRTC has its own options for making its warnings errors.
    std::erase_if(job.flags.warnings, [](const std::string& flag) { return flag.starts_with("-Werror"); });
    const std::vector<Diagnostic> diagnostics =
        diagnose(job, *call_.compiler(search_), prepared_,
                 {.log = attempt_.log, .assembly = attempt_.result == nvrtc_success ? "" : attempt_.ptx},
                 executor_)
            .diagnostics;
    // What has no place, such as the figures of `-Xptxas -v`, stays in the form that programs read.
    const bool has_place = std::ranges::any_of(diagnostics, [](const Diagnostic& one) {
      return one.severity != Severity::remark || !one.place.file.empty();
    });
    if (attempt_.result == nvrtc_success ? !has_place && !diagnostics.empty() : !has_errors(diagnostics))
      return report_(prepared_.findings.certain) + unlocated_log();
    // Programs read this line, in NVRTC's own format, to learn which header to add.
    const std::string_view missing = is_missing_header(attempt_) ? missing_header_line(attempt_.log) : "";
    return concat(missing, missing.empty() ? "" : "\n", report_(diagnostics));
  }

  void restore_symbols(Attempt& verdict) const {
    const NameTable& names = prepared_.unit.names;
    verdict.lowered_names = attempt_.lowered_names;
    if (names.characters.empty()) return;
    if (attempt_.cubin.empty()) {
      verdict.log += mangled_names_remark(attempt_, names);
      return;
    }
    // What other units may refer to stays mangled, since they may be PTX or LTO-IR.
    const bool relocatable = call_.job().flags.relocatable;
    const auto symbols = relocatable ? read_symbols(attempt_.cubin) : Symbols();
    const auto restore = [&](std::string_view name) {
      const bool stays = relocatable && !(symbols && std::ranges::binary_search(symbols->kernels, name));
      return stays ? std::string(name) : names.restore_name(name);
    };
    auto restored =
        with_original_symbols({.image = attempt_.cubin, .lowered_names = attempt_.lowered_names}, restore);
    if (!restored) {
      verdict.log +=
          concat("glyphcc: warning: the cubin keeps its mangled names: ", restored.error().message, '\n');
      return;
    }
    verdict.cubin = std::move(restored->image);
    verdict.lowered_names = std::move(restored->lowered_names);
  }

  const NvrtcCall& call_;
  Executor& executor_;
  const Compile& compile_;
  const Report& report_;
  NvrtcCall::Search search_;

  // The latest compile.
  Prepared prepared_;
  Attempt attempt_;
  bool is_original_ = false;
};

}  // namespace

Attempt translate(const NvrtcCall& call, const Attempt* original, Screener& screener, Executor& executor,
                  const Compile& compile, const Report& report) {
  return Translation(call, screener.screen(call).unread, executor, compile, report).run(original);
}

}  // namespace glyphcc::exec
