// Notices that the editor's process has ended.
#include "tools/lsp/client_watch.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "os/system.h"

namespace glyphcc::lsp {

ClientWatch::ClientWatch(uint32_t process, std::function<void()> when_gone) {
  const auto exists = [process] { return process_exists(static_cast<int>(process)); };
  if (process == 0 || process > INT32_MAX || !exists()) return;
  thread_ = std::jthread([exists, when_gone = std::move(when_gone)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
      if (!exists()) return when_gone();
    }
  });
}

}  // namespace glyphcc::lsp
