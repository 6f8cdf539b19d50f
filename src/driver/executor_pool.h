#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "driver/executor.h"

namespace glyphcc {

/// Executors for any number of threads, each lent to one at a time.
class ExecutorPool {
 public:
  explicit ExecutorPool(Executor::Mode mode, bool long_lived = false)
      : mode_(mode), long_lived_(long_lived) {}

  /// The library's long-lived executors. Their workers and folders go when the process exits.
  static ExecutorPool& shared(bool isolated);

  struct GiveBack {
    ExecutorPool* pool;
    void operator()(Executor* executor) const;
  };
  using Loan = std::unique_ptr<Executor, GiveBack>;

  /// The one used last if any is idle, since its precompiled headers are the likeliest to serve.
  Loan borrow();

  /// For a program that is about to exit.
  void abandon();

 private:
  void disown_after_fork();
  void clear();

  Executor::Mode mode_;
  bool long_lived_;
  std::mutex mutex_;
  int process_ = 0;
  std::vector<std::unique_ptr<Executor>> idle_;
};

}  // namespace glyphcc
