// Runs work that may crash or hang, such as a compile, with or without the protection of a worker process.
#pragma once

#include <atomic>
#include <memory>

#include "base/wire.h"
#include "os/files.h"
#include "os/threads.h"
#include "worker/worker.h"

namespace glyphcc {

/// A piece of work that may crash or run away. Its request and its reply are plain data.
template <class Request, class Reply>
struct Step {
  std::string_view name;  ///< Unique. It starts the message if the step fails: "NVRTC crashed".
  Result<Reply> (*perform)(const Request&);

  /// The worker's side: the encoded result, or nothing if `message` is another step's.
  [[nodiscard]] std::optional<std::string> answer(std::string_view message) const {
    if (!consume(message, name) || !consume(message, "\n")) return std::nullopt;
    const auto request = wire::decode<Request>(message);
    return request ? wire::encode(perform(*request)) : "";
  }
};

/// The answer of whichever of `steps` the message is for.
template <class... Steps>
std::optional<std::string> answer_any(std::string_view message, const Steps&... steps) {
  std::optional<std::string> answer;
  std::ignore = (... || (answer = steps.answer(message)));
  return answer;
}

/// Runs steps. One thread at a time may use it.
class Executor {
 public:
  enum class Mode {
    in_process,  ///< On a large stack, with no limit on time or memory.
    isolated,    ///< In a worker, which stays for the next step.
  };

  /// It decides whether precompiled headers can pay.
  enum class Life {
    brief,
    long_lived,
    editing,  ///< Long-lived, and each source will come again.
  };

  /// The life of each of `threads` executors that share `jobs`. Precompiling pays from the third compile on.
  static Life life_for(size_t jobs, size_t threads) {
    return jobs >= 3 * threads ? Life::long_lived : Life::brief;
  }

  explicit Executor(Mode mode, Life life = Life::brief) : mode_(mode), life_(life) {}

  /// Starts the worker, so that it gets ready while the caller goes on.
  void start(const Strings& environment = {});

  template <class Request, class Reply>
  Result<Reply> run(const Step<Request, Reply>& step, const std::type_identity_t<Request>& request,
                    const Limits& limits) {
    if (mode_ == Mode::in_process) {
      Result<Reply> reply;
      on_large_stack([&] { reply = step.perform(request); });
      return reply;
    }
    const auto bytes =
        worker_.call(concat(step.name, '\n', wire::encode(request)), step.name, limits, cancelled);
    if (!bytes) return bytes.error();
    auto reply = wire::decode<Result<Reply>>(*bytes);
    if (reply) return std::move(*reply);
    return Error{"the glyphcc program is of another version than this library", Status::compiler_failure};
  }

  /// A folder for the precompiled headers of the process that performs the steps; empty if its life is brief.
  std::string pch_dir();

  /// The id of that process, which is 0 until it has started.
  [[nodiscard]] int process() const;
  [[nodiscard]] Life life() const { return life_; }

  /// If set, the step in a worker ends as soon as another thread makes this true.
  const std::atomic<bool>* cancelled = nullptr;

 private:
  Mode mode_;
  Life life_;
  Worker worker_;
  std::shared_ptr<ScratchFolder> scratch_;
};

}  // namespace glyphcc
