// Cleans up after Ctrl-C, Ctrl-Break or the closing of the console. Windows calls the handler on a new
// thread.
#include "os/interrupts.h"

#include <csignal>

#include "os/interrupt_watch.h"
#include "os/scratch.h"
#include "os/windows/api.h"

namespace glyphcc {
namespace {

BOOL WINAPI clean_up(DWORD /*event*/) {
  interrupt_watch->cause = SIGINT;
  interrupt_watch->steps.lock();
  TerminateJobObject(windows::all_children(), STATUS_CONTROL_C_EXIT);
  for (const std::string& folder : interrupt_watch->folders) remove_scratch(folder);
  return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

}  // namespace

void handle_interrupts() {
  if (interrupt_watch) return;
  interrupt_watch = new InterruptWatch;
  SetConsoleCtrlHandler(clean_up, TRUE);
}

}  // namespace glyphcc
