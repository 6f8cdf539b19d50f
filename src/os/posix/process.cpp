// Starts child processes, collects their output within a deadline, and tells how they ended.
#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include <llvm/Support/Compiler.h>

#include "os/interrupts.h"
#include "os/paths.h"
#include "os/posix/signal_mask.h"

namespace glyphcc {
namespace {

std::vector<char*> pointers(const Strings& strings) {
  std::vector<char*> out;
  out.reserve(strings.size() + 1);
  for (const std::string& text : strings) out.push_back(const_cast<char*>(text.c_str()));
  out.push_back(nullptr);
  return out;
}

Strings full_environment(const Command& command) {
  Strings all = command.environment;
  for (const std::string_view text : environment_entries()) {
    const std::string_view name = text.substr(0, text.find('=') + 1);
    const auto overrides = [&](const std::string& ours) { return ours.starts_with(name); };
    if (std::ranges::none_of(command.environment, overrides)) all.emplace_back(text);
  }
  return all;
}

Error cannot_run(const Command& command, int cause) {
  return {concat("cannot run '", command.arguments.front(), "': ", std::generic_category().message(cause),
                 cause == ENOENT ? "; install it, or give its full path" : "")};
}

/// Reads from both pipes until they are closed. Returns false if the deadline came first.
bool drain(std::array<pollfd, 2>& pipes, const std::array<std::string*, 2>& texts, const Deadline& deadline) {
  std::array<char, 1 << 16> buffer;
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (deadline.passed()) return false;
    if (poll(pipes.data(), pipes.size(), deadline.poll_milliseconds()) <= 0) continue;
    for (size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents == 0) continue;
      const ssize_t count = read(pipes[i].fd, buffer.data(), buffer.size());
      if (count > 0) {
        texts[i]->append(buffer.data(), count);
      } else if (count == 0 || errno != EINTR) {
        close(std::exchange(pipes[i].fd, -1));
      }
    }
  }
  return true;
}

}  // namespace

Result<Child> Child::spawn(const Command& command, const std::vector<int>& streams, bool own_group) {
  // Before glibc 2.29, `posix_spawn` cannot change the folder. The script is fixed, and the words stay words.
  Strings arguments;
  if (!command.folder.empty())
    arguments = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", absolute_path(command.folder)};
  extend(arguments, command.arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < std::ssize(streams); ++number) {
    if (streams[number] < 0) {
      posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
    } else if (streams[number] != number || fcntl(number, F_GETFD) > 0) {  // One of our own may be closed.
      posix_spawn_file_actions_adddup2(&actions, streams[number], number);
    }
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const sigset_t mask = signal_mask_for_children();
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (own_group ? POSIX_SPAWN_SETPGROUP : 0));
  const Uninterrupted step;
  expect_children();
  pid_t id = 0;
  const int failure = posix_spawnp(&id, arguments.front().c_str(), &actions, &attributes,
                                   pointers(arguments).data(), pointers(full_environment(command)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return cannot_run(command, failure);
  return Child(id, own_group);
}

Ending Child::wait() {
  int status = 0;
  while (id_ != 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  stop_if_interrupted();  // The interrupt may be what ended it, and that is no crash to report.
  if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), WTERMSIG(status)};
  return {WEXITSTATUS(status), 0};
}

Ending Child::kill() {
  if (id_ == 0) return {};
  const int target = own_group_ ? -id_ : id_;
  stop_if_interrupted();
  ::kill(target, SIGKILL);
  const Ending ending = wait();
  // The rest of its group are orphans now, which `expect_children` has made ours to wait for.
  while (own_group_ && (waitpid(target, nullptr, 0) > 0 || errno == EINTR)) {
  }
  return ending;
}

Result<Finished> run(const Command& command, const RunOptions& options) {
  std::vector<int> streams = {options.share_input ? 0 : -1, 1, 2};
  std::array<pollfd, 2> pipes = {{{-1, POLLIN, 0}, {-1, POLLIN, 0}}};
  int failure = 0;
  for (const int i : {0, 1}) {
    int ends[2];
    if (i == 0 && !options.capture_out) continue;
    if (pipe2(ends, O_CLOEXEC) != 0) {
      failure = errno;
      break;
    }
    pipes[i].fd = ends[0];
    streams[i + 1] = ends[1];
  }
  const bool may_be_killed = options.deadline.time != Deadline().time;
  auto child = failure != 0 ? cannot_run(command, failure) : Child::spawn(command, streams, may_be_killed);
  for (const int i : {0, 1}) {
    if (pipes[i].fd >= 0) close(streams[i + 1]);
  }
  Finished finished;
  finished.timed_out = child && !drain(pipes, {&finished.out, &finished.err}, options.deadline);
  for (const pollfd& pipe : pipes) {
    if (pipe.fd >= 0) close(pipe.fd);
  }
  if (!child) return child.error();
  finished.ending = finished.timed_out ? child->kill() : child->wait();
  return finished;
}

Error become(const Command& command) {
  stop_handling_interrupts();
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
    execvpe(command.arguments.front().c_str(), pointers(command.arguments).data(),
            pointers(full_environment(command)).data());
  }
  return cannot_run(command, errno);
}

void limit_memory(uint64_t bytes) {
  if (LLVM_ADDRESS_SANITIZER_BUILD || LLVM_THREAD_SANITIZER_BUILD)
    return;  // Their shadow memory would count.
  // Not RLIMIT_AS: a GPU driver reserves far more address space than it ever uses.
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(bytes, limit.rlim_max);
  setrlimit(RLIMIT_DATA, &limit);
}

bool Ending::is_interrupt() const { return signal == SIGINT; }

bool Ending::is_crash() const {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
}

uint64_t file_size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

std::string describe_signal(int signal) {
  static constexpr std::pair<int, const char*> names[] = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
      {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}};
  const auto* known = std::ranges::find(names, signal, &std::pair<int, const char*>::first);
  return concat(known == std::end(names) ? concat("signal ", signal) : known->second, " (", strsignal(signal),
                ")");
}

}  // namespace glyphcc
