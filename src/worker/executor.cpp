// Runs steps in this process or in a worker, and owns the folder of their precompiled headers.
#include "worker/executor.h"

#include <mutex>

#include "os/system.h"

namespace glyphcc {
namespace {

std::shared_ptr<ScratchFolder> new_scratch() {
  auto folder = ScratchFolder::create();
  return folder ? std::make_shared<ScratchFolder>(std::move(*folder)) : nullptr;
}

/// The one folder of all the executors that run in this process. A forked child gets its own.
std::shared_ptr<ScratchFolder> scratch_of_process() {
  static std::mutex mutex;
  // Never destroyed, since other threads may be compiling at exit.
  static auto& shared = *new std::weak_ptr<ScratchFolder>;
  static int owner = 0;
  const std::scoped_lock lock(mutex);
  auto folder = std::exchange(owner, process_id()) == process_id() ? shared.lock() : nullptr;
  if (!folder) shared = folder = new_scratch();
  return folder;
}

}  // namespace

void Executor::start(const Strings& environment) {
  if (mode_ == Mode::isolated)
    std::ignore = worker_.start(environment);  // A failure shows at the first step.
}

std::string Executor::pch_dir() {
  if (life_ != Life::brief && !scratch_)
    scratch_ = mode_ == Mode::in_process ? scratch_of_process() : new_scratch();
  return scratch_ ? scratch_->path() : "";
}

int Executor::process() const { return mode_ == Mode::in_process ? process_id() : worker_.id(); }

}  // namespace glyphcc
