// Holds an interrupt back during a step, and lists the folders that it is to remove.
#include "os/interrupts.h"

#include <chrono>
#include <thread>

#include "os/interrupt_watch.h"

namespace glyphcc {
namespace {

thread_local int nesting = 0;

}  // namespace

InterruptWatch* interrupt_watch = nullptr;

void InterruptWatch::wait_for_death_if_interrupted() const {
  while (cause() != 0) std::this_thread::sleep_for(std::chrono::hours(1));
}

Uninterrupted::Uninterrupted() {
  if (!interrupt_watch || nesting++ != 0) return;
  interrupt_watch->wait_for_death_if_interrupted();
  interrupt_watch->steps.lock_shared();
}

Uninterrupted::~Uninterrupted() {
  if (!interrupt_watch || --nesting != 0) return;
  interrupt_watch->steps.unlock_shared();
  interrupt_watch->wait_for_death_if_interrupted();
}

void remove_on_interrupt(const std::string& folder, bool wanted) {
  if (!interrupt_watch) return;
  const Uninterrupted step;
  const std::scoped_lock lock(interrupt_watch->folders_mutex);
  if (wanted) {
    interrupt_watch->folders.insert(folder);
  } else {
    interrupt_watch->folders.erase(folder);
  }
}

}  // namespace glyphcc
