// Loops on several threads, and threads with a large stack.
#include "os/threads.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace glyphcc {

unsigned core_count() { return llvm::hardware_concurrency().compute_thread_count(); }

void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::jthread> others;
  for (unsigned started = 1; started < std::min<size_t>(threads, count); ++started)
    others.emplace_back(drain);
  drain();
}

void on_large_stack(const std::function<void()>& work) {
  llvm::thread(std::optional(large_stack_size), [&] { work(); }).join();
}

}  // namespace glyphcc
