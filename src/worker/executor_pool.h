// A thread-safe pool of executors, so that worker processes are reused from one compile to the next.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "worker/executor.h"

namespace glyphcc {

/// Executors for any number of threads, each lent to one at a time.
class ExecutorPool {
 public:
  explicit ExecutorPool(Executor::Mode mode, Executor::Life life = Executor::Life::brief)
      : mode_(mode), life_(life) {}

  /// The library's long-lived executors. Their workers and folders go when the process exits.
  static ExecutorPool& shared(Executor::Mode mode);

  struct GiveBack {
    ExecutorPool* pool;
    void operator()(Executor* executor) const;
  };
  using Loan = std::unique_ptr<Executor, GiveBack>;

  /// The one used last if any is idle, since its precompiled headers are the likeliest to serve.
  Loan borrow();

  /// The `Executor::cancelled` of those that this thread borrows.
  static const std::atomic<bool>*& cancellation();

 private:
  void disown_after_fork();
  void clear();

  Executor::Mode mode_;
  Executor::Life life_;
  std::mutex mutex_;
  int process_ = 0;
  std::vector<std::unique_ptr<Executor>> idle_;
};

}  // namespace glyphcc
