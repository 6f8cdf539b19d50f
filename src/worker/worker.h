// The child process in which compilers run, and how it is found, started and called.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <glyphcc/result.h>

#include "base/limits.h"
#include "os/process.h"

namespace glyphcc {

/// The first argument with which the glyphcc program becomes a worker.
constexpr std::string_view worker_argument = "--worker";

/// Defined beside `main`, and so in no other binary that holds this code, whatever its name.
[[gnu::weak]] extern const bool is_glyphcc_program;

/// The glyphcc program: this one, or the one installed beside this library. Empty if there is none.
std::string glyphcc_program();

/// A process that answers messages, so that a compiler can crash or hang without harm.
///
/// It is spawned, never merely forked, since a caller may have threads. After a failure the next
/// call starts another. One thread at a time may use it.
class Worker {
 public:
  /// Starts the process, and does not wait for it. One that is running stays, if it has this `environment`
  /// and the caller's own has not changed: compilers read theirs, and the cache's key has the caller's.
  Result<> start(const Strings& environment);

  /// A crash, the time limit and `cancelled` are each a `compiler_failure` that starts with `who`.
  Result<std::string> call(std::string_view message, std::string_view who, const Limits& limits,
                           const std::atomic<bool>* cancelled);

  /// The id of the process, or 0 if there is none.
  [[nodiscard]] int id() const { return child_ ? child_->id() : 0; }

 private:
  Strings environment_, inherited_;
  std::optional<Child> child_;
  Channel channel_;
};

/// Whether a call has failed for its time limit, or was cancelled.
bool is_out_of_time(const Error& error);

/// The worker's side: answers each message until the caller goes away, and then exits at once.
[[noreturn]] void serve(const std::function<std::string(std::string_view)>& answer);

}  // namespace glyphcc
