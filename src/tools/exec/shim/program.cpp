// The helper decides what is compiled, and may have the result already. The warnings of a source that has
// compiled as it is are located only if the program asks for them.
#include "tools/exec/shim/program.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "os/fork_safe.h"
#include "tools/exec/shim/embedder.h"
#include "tools/exec/shim/first_compile.h"

namespace glyphcc::exec {
namespace {

std::atomic<bool> is_heap_the_programs = false;

/// Never destroyed, since other threads may be compiling at exit.
auto& warnings_said = *new ForkSafe<std::set<std::string>>;

/// The value of `header_cache_variable` that holds for this input.
std::string header_cache_for(const Input& input) {
  const auto is_for_pch = [](std::string_view option) {
    return contains(option, "-pch") && !trim(option).starts_with("-D") && !trim(option).starts_with("-I");
  };
  if (std::ranges::any_of(input.options, is_for_pch)) leave_heap_to_program();
  const char* chosen = getenv(header_cache_variable);
  return is_heap_the_programs || gathers_headers(input) ? "off" : chosen ? chosen : "";
}

/// Errs towards yes. A record of what NVRTC reads needs a self-test first, which takes a tenth of a small
/// compile.
bool may_read_files(const Input& input) {
  // Without these there is no directive, and neither a paste nor a splice can make a word that names a file.
  const auto may_name_file = [](std::string_view text) {
    return contains_any(text, "#|%:|??|\\|include|embed|pch");
  };
  return may_name_file(input.source) || std::ranges::any_of(input.options, may_name_file);
}

std::string unchecked_warning(const Error& error) {
  return concat("glyphcc: warning: this source went to NVRTC unchecked: ", error.message, '\n');
}

}  // namespace

void leave_heap_to_program() { is_heap_the_programs = true; }

Program::Program(const RealLibrary& library, Handle handle, Input input)
    : library_(library),
      nvrtc_([&library](const char* name) { return library.find(library, name); }),
      handle_(handle),
      request_{
          .library = library.path, .major = nvrtc_.major, .minor = nvrtc_.minor, .input = std::move(input)} {}

void Program::forget_compile() {
  if (substitute_) nvrtc_.call("nvrtcDestroyProgram", &substitute_);
  substitute_ = nullptr;
  substitute_expressions_.clear();
  log_.reset();
  log_awaits_locating_ = false;
  is_stored_ = false;
  cubin_.clear();
  ptx_.clear();
}

void Program::say_unseen_warnings() {
  for (const std::string& text : unseen_warnings_) {
    if (warnings_said.with([&](std::set<std::string>& all) { return all.insert(text).second; })) say(text);
  }
}

void Program::add_name_expression(const char* expression) {
  request_.input.name_expressions.emplace_back(expression);
}

void Program::set_flow_callback(void* callback, void* payload) {
  flow_callback_ = callback;
  flow_payload_ = payload;
  if (substitute_) nvrtc_.call("nvrtcSetFlowCallback", handle_, callback, payload);
}

int Program::compile(Strings options) {
  request_.folder = working_folder();
  request_.input.options = std::move(options);
  // A callback would hear of compiles that the program has not asked for, and miss those that it has.
  request_.header_cache = flow_callback_ ? "off" : header_cache_for(request_.input);
  request_.must_compile = flow_callback_ != nullptr;
  const int result = compile();
  const std::optional<bool> is_taken = show_warnings(unseen_warnings_);
  if (is_taken) unseen_warnings_.clear();
  if (is_taken.value_or(true)) return result;
  std::optional<std::string> log = log_;
  compile_substitute(failing_input(request_.input));
  log_ = std::move(log);
  return nvrtc_compilation_error;
}

int Program::compile() {
  forget_compile();
  unseen_warnings_.clear();
  const Attempt& original = request_.original = {};
  if (gathers_headers(request_.input) && is_ascii(request_.input.source)) {
    compile_original();
    if (original.result == nvrtc_compilation_error && only_misses_header(original.log))
      return original.result;
  }
  const Result<int> result = let_helper_judge(Request::Kind::compile);
  if (result) return explain_refusal(*result, log_.value_or(""));
  if (has_only(request_.input, is_surely_plain)) {
    compile_original();
    log_ = original.log + unchecked_warning(result.error());
    return original.result;
  }
  compile_substitute(failing_input(request_.input));
  log_ = concat("glyphcc: error: ", result.error().message, '\n');
  return nvrtc_internal_error;
}

void Program::make_real() {
  if (!is_stored_) return;
  request_.must_compile = true;
  compile();
  unseen_warnings_.clear();
}

int Program::explain_refusal(int result, const std::string& log) {
  if (result != nvrtc_invalid_option) return result;
  std::string explained = ask({.kind = Request::Kind::explain_option,
                               .library = request_.library,
                               .input = {.options = request_.input.options},
                               .original = {result, log}});
  if (!explained.empty()) log_ = std::move(explained);
  return result;
}

Result<int> Program::let_helper_judge(Request::Kind kind) {
  request_.kind = kind;
  request_.header_folder = header_folder();
  std::optional<Attempt> own;
  const auto compile = [&](const std::optional<Input>& input) {
    if (input) return compile_substitute(*input);
    forget_compile();
    if (!own) own = attempt(handle_, request_.input, may_read_files(request_.input));
    return *own;
  };
  const auto is_for_lines = [](std::string_view option) { return contains(option, "line"); };
  const bool starts_at_once = kind == Request::Kind::compile && is_first_and_new(request_.input) &&
                              request_.header_cache != "disk" && has_only(request_.input, is_surely_plain) &&
                              std::ranges::none_of(request_.input.options, is_for_lines);
  auto last = converse(request_, compile, [&] {
    if (starts_at_once) compile(std::nullopt);
  });
  if (!last) return last.error();
  set_header_folder(request_.header_folder, last->header_folder);
  say(last->remarks);
  Attempt& verdict = last->verdict;
  log_ = verdict.log;
  if (kind == Request::Kind::locate) return verdict.result;
  request_.original = {verdict.result, std::move(verdict.log)};
  log_awaits_locating_ = last->is_unlocated;
  is_stored_ = last->is_stored;
  cubin_ = std::move(verdict.cubin);
  ptx_ = std::move(verdict.ptx);
  lowered_names_.push_back(std::move(verdict.lowered_names));
  unseen_warnings_ = std::move(verdict.warnings);
  return verdict.result;
}

void Program::compile_original() {
  forget_compile();
  request_.original.result = nvrtc_.compile(handle_, request_.input.options);
  request_.original.log = nvrtc_.fetch(handle_, "ProgramLog");
}

Attempt Program::compile_substitute(const Input& input) {
  forget_compile();
  const int result =
      nvrtc_.create(substitute_, input.name, input.source, input.headers, input.name_expressions);
  if (result != nvrtc_success) return {result};
  substitute_expressions_ = input.name_expressions;
  if (flow_callback_) nvrtc_.call("nvrtcSetFlowCallback", substitute_, flow_callback_, flow_payload_);
  return attempt(substitute_, input, input.records_reads && may_read_files(input));
}

Attempt Program::attempt(Handle program, const Input& input, bool records_reads) {
  Attempt made;
  made.result = call_nvrtc(nvrtc_, program, input.options, input.heap, records_reads ? &made.reads : nullptr);
  made.heap_needed = heap_needed(nvrtc_, program);
  made.log = nvrtc_.fetch(program, "ProgramLog");
  if (made.result == nvrtc_success || made.result == nvrtc_compilation_error)
    made.ptx = nvrtc_.fetch(program, "PTX");
  if (made.result != nvrtc_success) return made;

  made.cubin = nvrtc_.fetch(program, "CUBIN");
  made.lowered_names = nvrtc_.lowered_names(program, input.name_expressions);
  return made;
}

const std::string* Program::log() {
  unseen_warnings_.clear();
  if (std::exchange(log_awaits_locating_, false))
    std::ignore = let_helper_judge(Request::Kind::locate);  // Failing that, NVRTC's own log serves.
  return log_ ? &*log_ : nullptr;
}

int Program::lowered_name(const char* expression, const char** name) {
  const Strings& expressions = request_.input.name_expressions;
  const size_t index =
      expression ? std::ranges::find(expressions, expression) - expressions.begin() : SIZE_MAX;
  if (is_stored_ && name && index < lowered_names_.back().size() && !lowered_names_.back()[index].empty()) {
    *name = lowered_names_.back()[index].c_str();
    return nvrtc_success;
  }
  make_real();
  if (index >= substitute_expressions_.size())
    return nvrtc_.call("nvrtcGetLoweredName", current(), expression, name);
  const int result =
      nvrtc_.call("nvrtcGetLoweredName", current(), substitute_expressions_[index].c_str(), name);
  if (result == nvrtc_success && index < lowered_names_.back().size())
    *name = lowered_names_.back()[index].c_str();
  return result;
}

}  // namespace glyphcc::exec
