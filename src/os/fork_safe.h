// Global state that threads share in a process that may fork.
#pragma once

#include <mutex>

#include "os/system.h"

namespace glyphcc {

/// A value behind a lock that no fork can leave held. There may be only one for each type. It must be made as
/// the code is loaded, so that no fork comes in the middle of that.
template <class Value>
class ForkSafe {
 public:
  ForkSafe() {
    const auto unlock = [] { mutex().unlock(); };
    around_fork([] { mutex().lock(); }, unlock);
  }

  auto with(const auto& use) {
    const std::scoped_lock lock(mutex());
    return use(value_);
  }

 private:
  static std::mutex& mutex() {
    static std::mutex one;  // Where there are forks, it is made at compile time.
    return one;
  }

  Value value_;
};

}  // namespace glyphcc
