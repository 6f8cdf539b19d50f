#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "tools/exec/binding.h"
#include "tools/exec/protocol.h"
#include "tools/exec/shim/helpers.h"

namespace glyphcc::exec {

using Handle = NvrtcBinding::Program;

/// What the shim knows of one `nvrtcProgram`.
///
/// The handle that the caller holds is a real program with the caller's own text, and that is what is
/// compiled whenever nothing needs rewriting. Otherwise a second program is compiled in its place.
class Program {
 public:
  Program(const RealLibrary& library, Handle handle, Input input);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Destroys the second program, if there is one. The caller's is the caller's to destroy.
  void forget_compile();

  /// The real program that calls are to be made on.
  [[nodiscard]] Handle current() const { return substitute_ ? substitute_ : handle_; }
  [[nodiscard]] const RealLibrary& library() const { return library_; }

  // For calls that NVRTC has accepted, and that a second program needs too.
  void add_name_expression(const char* expression);
  void set_flow_callback(void* callback, void* payload);

  int compile(Strings options);

  /// What takes the place of NVRTC's own, or null.
  const std::string* log();
  [[nodiscard]] const std::string* cubin() const { return cubin_.empty() ? nullptr : &cubin_; }

  /// As `nvrtcGetLoweredName`. The name lasts as long as the program.
  int lowered_name(const char* expression, const char** name);

  [[nodiscard]] const Input& input() const { return request_.input; }

  /// Held during each call. A flow callback may call again.
  std::recursive_mutex mutex;

 private:
  /// Compiles the input as it is, unless that is sure to be wrong. Gives whether NVRTC reads it as glyphcc
  /// would.
  Result<bool> compile_if_plain(bool is_ascii);

  /// Gives `result`. For a bad option, the log then has what `glyphcc compile` would say.
  int explain_refusal(int result, const std::string& log);

  /// Gives the helper's last step.
  Result<Step> converse(Request::Kind kind);
  Result<int> let_helper_judge(Request::Kind kind);
  void compile_original();
  Attempt compile_substitute(const Input& input);

  const RealLibrary& library_;
  NvrtcBinding nvrtc_;
  Handle handle_;
  Request request_;
  void* flow_callback_ = nullptr;
  void* flow_payload_ = nullptr;

  // Of the latest compile.
  bool handle_compiled_ = false;
  bool has_original_ = false;  ///< `request_.original` is known, from the handle or through the header cache.
  Handle substitute_ = nullptr;
  Strings substitute_expressions_;
  std::optional<std::string> log_;
  bool log_awaits_locating_ = false;
  std::string cubin_;

  std::list<Strings> lowered_names_;  ///< The latest compile's come last.
};

/// Ends the header cache for this process, since NVRTC has only one heap for precompiled headers.
void leave_heap_to_program();

}  // namespace glyphcc::exec
