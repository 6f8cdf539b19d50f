// Cleans up after Ctrl-C, Ctrl-Break or the closing of the console. Windows calls the handler on a new
// thread.
#include "os/interrupts.h"

#include <atomic>
#include <csignal>

#include "os/interrupt_watch.h"
#include "os/scratch.h"
#include "os/windows/api.h"

namespace glyphcc {
namespace {

std::atomic<bool> is_interrupted = false;

struct ConsoleWatch : InterruptWatch {
  [[nodiscard]] int cause() const override { return is_interrupted ? SIGINT : 0; }
};

BOOL WINAPI clean_up(DWORD /*event*/) {
  is_interrupted = true;
  interrupt_watch->steps.lock();
  TerminateJobObject(windows::all_children(), STATUS_CONTROL_C_EXIT);
  for (const std::string& folder : interrupt_watch->folders) remove_scratch(folder);
  return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

}  // namespace

void handle_interrupts() {
  if (interrupt_watch) return;
  interrupt_watch = new ConsoleWatch;
  SetConsoleCtrlHandler(clean_up, TRUE);
}

}  // namespace glyphcc
