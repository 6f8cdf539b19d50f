// Lends executors to threads, and keeps a forked child from using its parent's.
#include "worker/executor_pool.h"

#include <array>
#include <cstdlib>

#include "os/system.h"

namespace glyphcc {

ExecutorPool& ExecutorPool::shared(Executor::Mode mode) {
  // Never destroyed: other threads may be compiling while the process exits.
  static auto& pools = *new std::array{ExecutorPool(Executor::Mode::in_process, Executor::Life::long_lived),
                                       ExecutorPool(Executor::Mode::isolated, Executor::Life::long_lived)};
  [[maybe_unused]] static const int registered = [] {
    const auto unlock = [] {
      for (ExecutorPool& pool : pools) pool.mutex_.unlock();
    };
    around_fork([] { std::lock(pools[0].mutex_, pools[1].mutex_); }, unlock);
    return std::atexit([] {
      for (ExecutorPool& pool : pools) pool.clear();
    });
  }();
  return pools[mode == Executor::Mode::isolated ? 1 : 0];
}

// The workers and folders are the parent's, so a child must neither use nor remove them.
void ExecutorPool::disown_after_fork() {
  if (std::exchange(process_, process_id()) == process_id()) return;
  for (auto& executor : idle_) std::ignore = executor.release();
  idle_.clear();
}

const std::atomic<bool>*& ExecutorPool::cancellation() {
  thread_local const std::atomic<bool>* flag = nullptr;
  return flag;
}

ExecutorPool::Loan ExecutorPool::borrow() {
  const std::scoped_lock lock(mutex_);
  disown_after_fork();
  if (idle_.empty()) idle_.push_back(std::make_unique<Executor>(mode_, life_));
  Loan loan(idle_.back().release(), {this});
  idle_.pop_back();
  loan->cancelled = cancellation();
  return loan;
}

void ExecutorPool::GiveBack::operator()(Executor* executor) const {
  const std::scoped_lock lock(pool->mutex_);
  pool->idle_.emplace_back(executor);
}

void ExecutorPool::clear() {
  const std::scoped_lock lock(mutex_);
  disown_after_fork();
  idle_.clear();
}

}  // namespace glyphcc
