// Messages between two processes, with a timeout and cancellation.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "os/descriptor.h"

namespace glyphcc {

/// When to stop waiting: at a time, or as soon as another thread sets a flag.
struct Deadline {
  using Clock = std::chrono::steady_clock;
  Clock::time_point time = Clock::time_point::max();
  const std::atomic<bool>* cancelled = nullptr;

  static Deadline after(double seconds, const std::atomic<bool>* cancelled = nullptr);
  [[nodiscard]] bool passed() const;

  /// How long one `poll` may sleep before `passed` is worth asking again.
  [[nodiscard]] int poll_milliseconds() const;
};

/// Whole messages in both directions, over a connected socket or pipe that it owns.
class Channel {
 public:
  explicit Channel(int socket = -1) : socket_(socket) {}

  /// Two connected ends, which no child inherits unless it is handed one. Only the first heeds a deadline
  /// on Windows, so a child gets the second.
  static std::optional<std::pair<Channel, Channel>> connect();

  /// Both fail, without a signal, when the other end is gone or the deadline has passed.
  [[nodiscard]] bool send(std::string_view message, const Deadline& deadline = {}) const;
  [[nodiscard]] std::optional<std::string> receive(const Deadline& deadline = {}) const;

  /// Returns when the other end has closed, whatever is still to be read.
  void wait_for_close() const;

  /// -1 if the program has closed it.
  [[nodiscard]] int descriptor() const { return socket_.number(); }

 private:
  /// Each moves exactly `size` bytes, or fails.
  bool put(const char* bytes, size_t size, const Deadline& deadline) const;
  bool get(char* bytes, size_t size, const Deadline& deadline) const;

  Descriptor socket_;
};

}  // namespace glyphcc
