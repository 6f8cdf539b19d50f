// The Language Server Protocol's framing: a Content-Length header, an empty line, and a body.
//
// LLVM's transport is not used: it allocates whatever length a header claims, answers nothing to a
// message that it cannot read, and writes on the caller's thread.
#pragma once

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include <glyphcc/result.h>

namespace glyphcc::lsp {

/// Room for a source of the largest size that is compiled by default, with JSON's escapes.
constexpr size_t largest_message = size_t{128} << 20;

/// The next body; an error for a bad header, after which reading goes on at the next good one;
/// nothing at the end of the input.
std::optional<Result<std::string>> read_message(std::FILE* input);

/// Sends messages in order, from any thread. `send` never waits, since a client that is busy writing
/// to us may not be reading. Destruction waits until all is written.
class Outbox {
 public:
  explicit Outbox(std::FILE* output) : output_(output), thread_([this] { write_until_closed(); }) {}
  ~Outbox();

  void send(std::string_view body);

 private:
  void write_until_closed();

  std::FILE* output_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string pending_;
  bool closed_ = false;
  std::thread thread_;
};

}  // namespace glyphcc::lsp
