// Cleans up after SIGINT, SIGTERM or SIGHUP, and then dies of that signal.
//
// The signals are blocked, so one that comes stays pending, and every thread can see it from that moment.
// With a handler, a thread could see a child die of the same signal before the handler had run. One thread
// waits for the signal and for each `Uninterrupted` step, ends the descendants, and removes the scratch
// folders.
#include "os/interrupts.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>

#include "os/descendants.h"
#include "os/interrupt_watch.h"
#include "os/posix/signal_mask.h"
#include "os/scratch.h"

namespace glyphcc {
namespace {

constexpr int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

struct Watch : InterruptWatch {
  sigset_t signals{};  ///< Those that it has blocked.
  std::once_flag first_child;
  std::set<int> inherited_children;

  [[nodiscard]] int cause() const override {
    sigset_t pending;
    sigpending(&pending);
    for (const int signal : interrupts) {
      if (sigismember(&signals, signal) != 0 && sigismember(&pending, signal) != 0) return signal;
    }
    return 0;
  }
};

Watch& watch() { return static_cast<Watch&>(*interrupt_watch); }

[[noreturn]] void clean_up_after_signal(pollfd arrival) {
  while (watch().cause() == 0) poll(&arrival, 1, -1);
  const int signal = watch().cause();
  watch().steps.lock();
  std::call_once(watch().first_child, [] { watch().inherited_children = own_children(); });
  end_descendants(signal, watch().inherited_children);
  for (const std::string& folder : watch().folders) remove_scratch(folder);
  pthread_sigmask(SIG_UNBLOCK, &watch().signals, nullptr);
  std::_Exit(128 + signal);  // The first process of a container cannot be killed by its own signal.
}

}  // namespace

void handle_interrupts() {
  if (interrupt_watch) return;
  interrupt_watch = new Watch;
  // A write past the limit on a file's size then fails as any other does. Children get the default back.
  if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  const sigset_t blocked = signal_mask_for_children();
  for (const int signal : interrupts) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_DFL && sigismember(&blocked, signal) == 0)
      sigaddset(&watch().signals, signal);
  }
  // With no descriptor or thread to spare, a signal kills at once, and a later run sweeps.
  const int arrival = signalfd(-1, &watch().signals, SFD_CLOEXEC);
  if (arrival < 0) return;
  pthread_sigmask(SIG_BLOCK, &watch().signals, nullptr);
  try {
    std::thread(clean_up_after_signal, pollfd{arrival, POLLIN, 0}).detach();
  } catch (const std::system_error&) {
    pthread_sigmask(SIG_UNBLOCK, &watch().signals, nullptr);
  }
}

void stop_handling_interrupts() {
  if (!interrupt_watch) return;
  watch().wait_for_death_if_interrupted();
  pthread_sigmask(SIG_UNBLOCK, &watch().signals, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void expect_children() {
  if (!interrupt_watch) return;
  std::call_once(watch().first_child, [] {
    // A shell leaves us the child that it started for `2> >(tee log)`, which is not ours to end.
    watch().inherited_children = own_children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  });
}

sigset_t signal_mask_for_children() {
  sigset_t mask{};
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  for (const int signal : interrupts) {
    if (interrupt_watch && sigismember(&watch().signals, signal) != 0) sigdelset(&mask, signal);
  }
  return mask;
}

}  // namespace glyphcc
