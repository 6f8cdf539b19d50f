// The NVRTC programs of a process that runs under `glyphcc exec`.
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

  /// For the end of its life.
  void say_unseen_warnings();

  /// The real program that calls are to be made on.
  [[nodiscard]] Handle current() const { return substitute_ ? substitute_ : handle_; }
  [[nodiscard]] const RealLibrary& library() const { return library_; }

  // For calls that NVRTC has accepted, and that a second program needs too.
  void add_name_expression(const char* expression);
  void set_flow_callback(void* callback, void* payload);

  int compile(Strings options);

  // What takes the place of NVRTC's own, or null.
  const std::string* log();
  [[nodiscard]] const std::string* cubin() const { return cubin_.empty() ? nullptr : &cubin_; }
  [[nodiscard]] const std::string* ptx() const { return ptx_.empty() ? nullptr : &ptx_; }

  /// Before a call that only NVRTC can answer: compiles after all, if the result has come from the cache.
  void make_real();

  /// As `nvrtcGetLoweredName`. The name lasts as long as the program.
  int lowered_name(const char* expression, const char** name);

  [[nodiscard]] const Input& input() const { return request_.input; }

  /// Held during each call. A flow callback may call again.
  std::recursive_mutex mutex;

 private:
  int compile();

  /// Gives `result`. For a bad option, the log then has what `glyphcc compile` would say.
  int explain_refusal(int result, const std::string& log);

  Result<int> let_helper_judge(Request::Kind kind);
  void compile_original();
  Attempt attempt(Handle program, const Input& input, bool records_reads);
  Attempt compile_substitute(const Input& input);

  const RealLibrary& library_;
  NvrtcBinding nvrtc_;
  Handle handle_;
  Request request_;
  void* flow_callback_ = nullptr;
  void* flow_payload_ = nullptr;

  // Of the latest compile.
  bool is_stored_ = false;
  Handle substitute_ = nullptr;
  Strings substitute_expressions_;
  std::optional<std::string> log_;
  bool log_awaits_locating_ = false;
  std::string cubin_, ptx_;
  Strings unseen_warnings_;  ///< They go to standard error if the program never asks for the log.

  std::list<Strings> lowered_names_;  ///< The latest compile's come last.
};

/// Ends the header cache for this process, since NVRTC has only one heap for precompiled headers.
void leave_heap_to_program();

}  // namespace glyphcc::exec
