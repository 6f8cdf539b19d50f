// A source is first compiled with the headers that the program itself provides, as its ASCII twin would
// be. Only if one is missing do the stand-ins and the toolkit's folders come in.
#include "tools/exec/translate.h"

#include <algorithm>

#include "compilers/nvrtc/back_end.h"
#include "explain/figures.h"
#include "os/paths.h"
#include "pipeline/kernel_remarks.h"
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

std::string mangled_names_remark(const std::string& ptx, const NameTable& names) {
  constexpr std::string_view cure = ". Under 'glyphcc exec' the CUDA driver takes either name\n";
  const auto symbols = read_symbols(ptx);
  if (ptx.empty() || !symbols)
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

/// The `Compiler` of `exec`. With an `original`, it is given the input as that is written.
class ProgramsCompiler : public NvrtcCompiler {
 public:
  ProgramsCompiler(const Translation& translation, const NvrtcCall::Search& search, const Attempt* original)
      : NvrtcCompiler(translation.call.toolkit(), translation.call.environment(search)),
        translation_(translation),
        original_(original) {}

  // NVRTC alone does not continue such a comment, so the program may rely on either reading.
  Prepared finish(Prepared prepared) const override {
    prepared = NvrtcCompiler::finish(std::move(prepared));
    const std::string name(info(Check::backslash_space).name);
    const Strings& flags = prepared.request.flags.warnings;
    if (std::ranges::count(flags, "-Wno-error=" + name) + std::ranges::count(flags, "-Wno-" + name) != 0)
      return prepared;
    for (Diagnostic& one : prepared.findings.certain) {
      if (one.name != name) continue;
      one.severity = Severity::error;
      one.notes.push_back(
          {{}, "NVRTC alone would keep that line; remove the backslash, or the blanks after it"});
    }
    return prepared;
  }

  std::optional<CompileRequest> make_request(const Job& /*job*/, const Prepared& prepared) const override {
    return original_ ? translation_.call.as_written() : translation_.call.rewritten(prepared);
  }

  Result<Reply> run(const Job& job, const Prepared& prepared, const CompileRequest& request,
                    Executor& executor) const override {
    const bool is_probe = prepared.unit.files.empty();  // The program is to see nothing of that.
    if (is_probe) return NvrtcCompiler::run(job, prepared, request, executor);
    if (!original_ || request.keeps_assembly || request.options != translation_.call.input().options)
      return translation_.run(request);
    return Reply{.accepted = original_->result == nvrtc_success, .log = original_->log};
  }

 private:
  const Translation& translation_;
  const Attempt* original_;
};

class Translator {
 public:
  Translator(const Translation& translation, Strings unread)
      : translation_(translation),
        call_(translation.call),
        original_(translation.original),
        search_{std::move(unread)} {}

  Attempt run() {
    auto prepared = prepare_with(search_);
    if (original_ && !prepared) return *original_;
    const bool has_failed = original_ && original_->result != nvrtc_success;
    if (has_failed && missing_header_line(original_->log).empty() &&
        has_rewrites(prepared->unit, call_.input()))
      original_ = nullptr;
    if (original_ && !has_failed) prepared->findings.certain.clear();  // NVRTC's verdict stands.
    compile(std::move(prepared));
    const bool gathers = gathers_headers(call_.input());
    if (gathers && only_misses_header(outcome_.reply.log))
      return {nvrtc_compilation_error, unlocated(outcome_.reply.log)};
    while (!gathers && widen_search()) {
      original_ = nullptr;
      compile(prepare_with(search_));
    }
    if (!outcome_.request) return refusal();
    if (outcome_.failure) return {translation_.nvrtc.result, outcome_.failure->message};
    if (outcome_.reply.accepted && !supplied_.empty())
      extend(outcome_.prepared.findings.certain,
             stand_in_remarks(call_.job(), outcome_.prepared.unit, supplied_));
    Attempt verdict{outcome_.reply.accepted ? nvrtc_success : nvrtc_compilation_error, located_log()};
    for (const Diagnostic& own :
         outcome_.reply.accepted ? outcome_.prepared.findings.certain : std::vector<Diagnostic>())
      verdict.warnings.push_back(translation_.report({own}));
    if (!original_ && outcome_.reply.accepted) restore_symbols(verdict);
    return verdict;
  }

 private:
  Result<Prepared> prepare_with(const NvrtcCall::Search& search) {
    return prepare(call_.job(), ProgramsCompiler(translation_, search, original_), executor_);
  }

  void compile(Result<Prepared> prepared) {
    outcome_ = run_compiler(call_.job(), std::make_shared<ProgramsCompiler>(translation_, search_, original_),
                            std::move(prepared), executor_);
  }

  [[nodiscard]] std::string_view missing_line() const {
    return outcome_.reply.accepted ? "" : missing_header_line(outcome_.reply.log);
  }

  /// False unless a wider search could find a header that NVRTC has missed.
  bool widen_search() {
    const std::string_view missing = missing_header(missing_line());
    // What replaces a header of the host depends on the files that include it, so those must be read.
    const bool is_of_host = is_host_header(missing) || find_stand_in(missing);
    const bool reads_more = is_of_host && !std::exchange(search_.unread, {}).empty();
    if (missing.empty() || (!is_of_host && !extended_search_finds(missing, call_.toolkit()))) return false;
    if (supplied_.empty()) supplied_ = missing;
    return !std::exchange(search_.extended, true) || reads_more;
  }

  /// For a source that glyphcc itself refuses.
  [[nodiscard]] Attempt refusal() const {
    Attempt attempt = translation_.nvrtc.compile(failing_input(call_.input()));
    if (attempt.result != nvrtc_compilation_error) return attempt;
    if (outcome_.status() == Status::compiler_failure) attempt.result = nvrtc_internal_error;
    attempt.log = outcome_.failure ? concat("glyphcc: error: ", outcome_.failure->message, '\n')
                                   : translation_.report(outcome_.diagnostics);
    return attempt;
  }

  /// Reads those of the folders that the log speaks of after all, so that it is located there too.
  void read_folders_in_log() {
    const Strings toolkit_folders = call_.environment({}).toolkit_dirs;
    const auto is_in_log = [&](const std::string& folder) {
      return contains('\n' + outcome_.reply.log, concat('\n', folder, folder.ends_with('/') ? "" : "/")) &&
             std::ranges::count(toolkit_folders, folder) == 0;
    };
    if (std::ranges::none_of(search_.unread, is_in_log)) return;
    if (auto whole = prepare_with({{}, search_.extended})) outcome_.prepared = std::move(*whole);
  }

  /// A figure of ptxas keeps a C++ symbol, by which programs know its kernel.
  [[nodiscard]] std::string unlocated(std::string_view log) const {
    const NameTable& names = outcome_.prepared.unit.names;
    std::string text;
    for (const std::string_view line : split(log, '\n')) {
      const bool stays = is_figure_line(line) && contains(line, "_Z");
      text += (stays ? std::string(line) : names.restore(line)) + '\n';
    }
    return names.characters.empty() ? std::string(log) : text;
  }

  std::string located_log() {
    read_folders_in_log();
    Prepared& prepared = outcome_.prepared;
    const bool accepted = outcome_.reply.accepted;
    if (original_) take_as_written(prepared);
    if (original_ && accepted) prepared.findings.certain.clear();
    // The figures of `-Xptxas -v`, and a log in which nothing has a place, stay in the form that programs
    // read.
    Reply reply = outcome_.reply;
    std::string figures;
    reply.log.clear();
    for (const std::string_view line : split(outcome_.reply.log, '\n'))
      (is_figure_line(line) ? figures : reply.log) += concat(line, '\n');
    const std::vector<Diagnostic> diagnostics =
        diagnose(job_for_log(call_.job()), *outcome_.compiler, prepared, reply, executor_).diagnostics;
    if (accepted ? std::ranges::all_of(diagnostics, is_passed_on) && !diagnostics.empty()
                 : !has_errors(diagnostics))
      return translation_.report(prepared.findings.certain) + unlocated(outcome_.reply.log);
    // Programs read this line, in NVRTC's own format, to learn which header to add.
    return concat(missing_line(), missing_line().empty() ? "" : "\n", translation_.report(diagnostics),
                  unlocated(figures));
  }

  void restore_symbols(Attempt& verdict) const {
    const NameTable& names = outcome_.prepared.unit.names;
    const Reply& reply = outcome_.reply;
    verdict.lowered_names = reply.lowered_names;
    if (names.characters.empty()) return;
    if (!reply.image.starts_with("\177ELF")) {
      verdict.log += mangled_names_remark(reply.image, names);
      return;
    }
    // What other units may refer to stays mangled, since they may be PTX or LTO-IR.
    const bool relocatable = call_.job().flags.relocatable;
    const auto symbols = relocatable ? read_symbols(reply.image) : Symbols();
    const auto restore = [&](std::string_view name) {
      const bool stays = relocatable && !(symbols && std::ranges::binary_search(symbols->kernels, name));
      return stays ? std::string(name) : names.restore_name(name);
    };
    auto restored = with_original_symbols(reply, restore);
    if (!restored) {
      verdict.log +=
          concat("glyphcc: warning: the cubin keeps its mangled names: ", restored.error().message, '\n');
      return;
    }
    verdict.cubin = std::move(restored->image);
    verdict.lowered_names = std::move(restored->lowered_names);
  }

  const Translation& translation_;
  const NvrtcCall& call_;
  const Attempt* original_;  ///< Null once the input is being rewritten.
  NvrtcCall::Search search_;
  std::string supplied_;  ///< The first header for which the search was widened.
  Executor executor_{
      Executor::Mode::isolated};  ///< Its own, since a worker would not follow to another folder.
  Outcome outcome_;
};

}  // namespace

Result<Reply> ShimsNvrtc::operator()(const CompileRequest& request) {
  Attempt attempt = compile({request.main.name, request.main.text, request.headers, request.name_expressions,
                             request.options, request.heap, request.records_reads});
  result = attempt.result;
  if (result != nvrtc_success && result != nvrtc_compilation_error) return Error{std::move(attempt.log)};
  Reply reply{.accepted = result == nvrtc_success,
              .log = std::move(attempt.log),
              .lowered_names = std::move(attempt.lowered_names),
              .reads = std::move(attempt.reads),
              .heap_needed = attempt.heap_needed};
  reply.image = std::move(attempt.cubin);
  (reply.accepted && reply.image.empty() ? reply.image : reply.assembly) = std::move(attempt.ptx);
  return reply;
}

Attempt translate(const Translation& translation, Strings unread) {
  return Translator(translation, std::move(unread)).run();
}

}  // namespace glyphcc::exec
