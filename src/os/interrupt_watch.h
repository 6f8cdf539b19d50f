// What each system's watch for interrupts shares with the threads that it stops.
#pragma once

#include <mutex>
#include <set>
#include <shared_mutex>
#include <string>

namespace glyphcc {

struct InterruptWatch {
  virtual ~InterruptWatch() = default;

  /// The signal that has come, or 0.
  [[nodiscard]] virtual int cause() const = 0;

  std::shared_mutex steps;  ///< Each outermost `Uninterrupted` shares it, and the clean-up takes it.

  std::mutex folders_mutex;
  std::set<std::string> folders;

  void wait_for_death_if_interrupted() const;
};

/// Null until `handle_interrupts`. It is never destroyed, since the clean-up may run until the process ends.
extern InterruptWatch* interrupt_watch;

}  // namespace glyphcc
