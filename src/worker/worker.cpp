// Both ends of the channel to a worker process.
#include "worker/worker.h"

#include <cstdlib>
#include <mutex>
#include <sstream>
#include <thread>

#include "os/exec_variables.h"
#include "os/file_status.h"
#include "os/paths.h"
#include "os/platform.h"
#include "os/scratch.h"
#include "os/shared_library.h"
#include "os/system.h"
#include "os/threads.h"

namespace glyphcc {
namespace {

constexpr int channel_descriptor = is_windows ? 0 : 3;  // Windows hands a child only three.
constexpr std::string_view cure_for_time = "raise the limit with --timeout";

/// A caller that ends without cleaning up, as the children of a process pool do, leaves its precompiled
/// headers. Its lock on them goes a moment after its end of the channel.
[[noreturn]] void leave(int caller) {
  static std::mutex mutex;
  mutex.lock();  // For good, so that no other thread ends the process halfway.
  for (int wait = 0; wait < 1000 && parent_id() == caller; ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  sweep_scratch();
  std::_Exit(0);
}

/// A worker reads relative paths from the folder in which it was started, and the library's host may leave
/// that. The program itself leaves it only in the helper of `exec`, whose workers are to stay.
std::string folder_to_follow() {
  if constexpr (!is_windows) {
    if (&is_glyphcc_program != nullptr) return {};
  }
  return concat(absolute_path("."), '\0', status_of(".").value_or(FileStatus()).identity);
}

}  // namespace

std::string glyphcc_program() {
  std::string binary = own_binary();
  if constexpr (is_windows) {
    return join_path(parent_path(binary), "glyphcc.exe");
  } else if (&is_glyphcc_program != nullptr) {
    return binary;
  }
  // The library is in PREFIX/lib or PREFIX/lib/ARCHITECTURE.
  for (const char* place : {"../bin/glyphcc", "../../bin/glyphcc"}) {
    if (const std::string path = join_path(parent_path(binary), place); is_file(path))
      return absolute_path(path);
  }
  return find_program("glyphcc");
}

Result<> Worker::start(const Strings& environment) {
  Strings inherited = environment_entries();
  inherited.push_back(folder_to_follow());
  if (child_ && environment == environment_ && inherited == inherited_) return {};
  inherited_ = std::move(inherited);
  child_.reset();
  environment_ = environment;
  const std::string program = glyphcc_program();
  if (program.empty())
    return Error{"cannot isolate the compiler: the glyphcc program is not installed or in PATH"};
  auto ends = Channel::connect();
  if (!ends) return Error{"cannot start a worker: too many open files", Status::compiler_failure};
  Strings variables = environment;
  // Under `exec`, its compiler would be behind glyphcc a second time.
  if (!glyphcc::environment(exec::mark_variable).empty()) variables.emplace_back("LD_AUDIT=");
  std::vector<int> streams(std::max(3, channel_descriptor + 1), -1);
  streams[channel_descriptor] = ends->second.descriptor();
  auto child = Child::spawn({{program, std::string(worker_argument)}, variables}, streams);
  if (!child) return Error{child.error().message, Status::compiler_failure};
  child_.emplace(std::move(*child));
  channel_ = std::move(ends->first);
  return {};
}

Result<std::string> Worker::call(std::string_view message, std::string_view who, const Limits& limits,
                                 const std::atomic<bool>* cancelled) {
  const Deadline deadline = Deadline::after(limits.seconds, cancelled);
  bool sent = false;
  for (int attempt = 0; attempt < 2 && !sent && !deadline.passed();
       ++attempt) {  // An idle one may have been killed.
    if (attempt > 0) child_.reset();
    if (const auto started = start(environment_); !started) return started.error();
    sent = channel_.send(std::to_string(limits.memory), deadline) && channel_.send(message, deadline);
  }
  if (auto reply = sent ? channel_.receive(deadline) : std::nullopt) return std::move(*reply);

  const bool late = deadline.passed();
  const Ending ending = child_ ? child_->kill() : Ending{};
  child_.reset();
  std::ostringstream problem;
  if (late) {
    problem << who << " did not finish in " << limits.seconds << " s; " << cure_for_time;
  } else if (ending.is_interrupt()) {
    problem << who << " was interrupted";
  } else if (ending.is_crash()) {
    problem << who << " crashed with " << describe_signal(ending.signal)
            << "; try another version with --nvrtc, "
            << "or see what it was given with --keep";
  } else {
    problem << who << " ended with "
            << (ending.signal != 0 ? describe_signal(ending.signal) : concat("status ", ending.status))
            << "; if it ran out of memory, raise the limit with --max-memory";
  }
  return Error{problem.str(), Status::compiler_failure};
}

bool is_out_of_time(const Error& error) { return error.message.ends_with(cure_for_time); }

void serve(const std::function<std::string(std::string_view)>& answer) {
  tune_memory_for_compilers();
  const Channel channel(channel_descriptor);
  const int caller = parent_id();
  std::thread([&] {
    channel.wait_for_close();  // The caller may be killed while a compile runs on for ever.
    leave(caller);
  }).detach();
  // A Ctrl-C ends the work at hand. An idle worker outlives it, as a session does.
  const InterruptSwitch interrupts;
  on_large_stack([&] {
    while (const auto memory = channel.receive()) {
      interrupts.set(/*is_heeded=*/true);
      const auto message = channel.receive();
      limit_memory(std::strtoull(memory->c_str(), nullptr, 10) + large_stack_size);
      if (!message) break;
      const std::string reply = answer(*message);
      interrupts.set(/*is_heeded=*/false);
      if (!channel.send(reply)) break;
    }
  });
  leave(caller);
}

}  // namespace glyphcc
