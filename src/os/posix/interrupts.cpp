// Cleans up after SIGINT, SIGTERM or SIGHUP, and then dies of that signal.
//
// A handler may call almost nothing, so it only wakes a thread. That thread waits for each `Uninterrupted`
// step to finish, ends the descendants, and removes the scratch folders.
#include "os/interrupts.h"

#include <semaphore.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>

#include "os/descendants.h"
#include "os/interrupt_watch.h"
#include "os/scratch.h"

namespace glyphcc {
namespace {

constexpr int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

struct Watch : InterruptWatch {
  sem_t arrival{};
  std::once_flag first_child;
  std::set<int> inherited_children;
};

Watch& watch() { return static_cast<Watch&>(*interrupt_watch); }

void note_signal(int signal) {
  int none = 0;
  if (watch().cause.compare_exchange_strong(none, signal)) sem_post(&watch().arrival);
}

void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : interrupts) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

[[noreturn]] void clean_up_after_signal() {
  while (sem_wait(&watch().arrival) != 0) {
  }
  const int signal = watch().cause;
  watch().steps.lock();
  std::call_once(watch().first_child, [] { watch().inherited_children = own_children(); });
  end_descendants(signal, watch().inherited_children);
  for (const std::string& folder : watch().folders) remove_scratch(folder);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // The first process of a container cannot be killed by its own signal.
}

}  // namespace

void handle_interrupts() {
  if (interrupt_watch) return;
  interrupt_watch = new Watch;
  // A write past the limit on a file's size then fails as any other does. Children get the default back.
  if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  sem_init(&watch().arrival, 0, 0);
  try {
    std::thread(clean_up_after_signal).detach();
  } catch (const std::system_error&) {
    return;  // With no thread to spare, a signal kills at once, and a later run sweeps.
  }
  replace_handlers(SIG_DFL, note_signal);
}

void stop_handling_interrupts() {
  if (!interrupt_watch) return;
  replace_handlers(note_signal, SIG_DFL);
  watch().wait_for_death_if_interrupted();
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

}  // namespace glyphcc
