#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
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

/// All that a child needs, made beforehand: until its `exec` it shares our memory, and may not allocate.
struct Launch {
  std::vector<char*> arguments, environment;
  const std::vector<int>& streams;
  const std::string& folder;
  bool own_group;
  sigset_t mask{};
};

bool give_stream(int ours, int number) {
  const int opened = ours < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : ours;
  if (opened != number) return opened >= 0 && dup2(opened, number) == number;
  std::ignore = fcntl(number, F_SETFD, 0);  // One of our own standard streams may be closed.
  return true;
}

/// Becomes the program, or writes the `errno` to `report`.
[[noreturn]] void run_in_child(const Launch& launch, int report) {
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      std::ignore = std::signal(number, SIG_DFL);
  }
  const int count = static_cast<int>(launch.streams.size());
  report = fcntl(report, F_DUPFD_CLOEXEC, count);
  bool is_ready = !launch.own_group || setpgid(0, 0) == 0;
  for (int number = 0; number < count; ++number)
    is_ready = is_ready && give_stream(launch.streams[number], number);
  if (is_ready && (launch.folder.empty() || chdir(launch.folder.c_str()) == 0)) {
    sigprocmask(SIG_SETMASK, &launch.mask, nullptr);
    execvpe(launch.arguments.front(), launch.arguments.data(), launch.environment.data());
  }
  const int cause = errno;
  std::ignore = write(report, &cause, sizeof cause);
  _exit(127);
}

/// Gives the child's id, or a negative `errno`. Before glibc 2.29, `posix_spawn` cannot change the folder.
pid_t start_child(Launch& launch, int report) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &launch.mask);  // None of our handlers may run in the child.
  // NOLINTBEGIN(*vfork,*Vfork,bugprone-unsafe-functions): This is what posix_spawn does.
  const pid_t id = vfork();
  if (id == 0) run_in_child(launch, report);
  // NOLINTEND(*vfork,*Vfork,bugprone-unsafe-functions)
  const int cause = errno;
  pthread_sigmask(SIG_SETMASK, &launch.mask, nullptr);
  return id < 0 ? -cause : id;
}

}  // namespace

Result<Child> Child::spawn(const Command& command, const std::vector<int>& streams, bool own_group) {
  const Strings environment = full_environment(command);
  Launch launch{pointers(command.arguments), pointers(environment), streams, command.folder, own_group};
  int report[2];
  if (pipe2(report, O_CLOEXEC | O_NONBLOCK) != 0) return cannot_run(command, errno);
  const Uninterrupted step;
  expect_children();
  const pid_t id = start_child(launch, report[1]);
  int failure = id < 0 ? -id : 0;
  if (read(report[0], &failure, sizeof failure) > 0) waitpid(id, nullptr, 0);
  for (const int end : report) close(end);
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
