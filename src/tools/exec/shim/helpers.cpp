// Starts the helpers, and lends each to one of the program's threads at a time.
#include "tools/exec/shim/helpers.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <list>
#include <mutex>
#include <system_error>

#include "base/wire.h"
#include "os/channel.h"
#include "os/system.h"
#include "tools/exec/shim/embedder.h"

namespace glyphcc::exec {
namespace {

struct Connection {
  Channel channel;
  pid_t starter;  ///< Our child, which leaves the helper in its place as an orphan. 0 once it is reaped.
  bool busy = true;

  Connection(int socket, pid_t child) : channel(socket), starter(child) {}

  void reap_starter() {
    const pid_t child = std::exchange(starter, 0);
    while (child != 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  /// An idle helper says nothing, unless it has gone.
  [[nodiscard]] bool is_ready() const {
    pollfd waiting{channel.descriptor(), POLLIN, 0};
    return waiting.fd >= 0 && poll(&waiting, 1, 0) == 0;
  }
};

/// A helper limits its own steps. This is for one that has been stopped.
constexpr double patience_in_seconds = 3600;

struct Pool {
  std::mutex mutex;
  std::list<Connection> connections;
  std::string header_folder;
};

Pool& pool() {
  // Never destroyed, since other threads may be compiling at exit. A forked child starts its own helpers.
  static Pool* const instance = [] {
    pthread_atfork([] { pool().mutex.lock(); }, [] { pool().mutex.unlock(); },
                   [] {
                     pool().connections.clear();
                     pool().header_folder.clear();
                     pool().mutex.unlock();
                   });
    return new Pool;
  }();
  return *instance;
}

// Made as the shim is loaded, so that no fork can come in the middle of it.
const Pool& made_on_loading = pool();

std::string helper_program() {
  const std::string shim = binary_at(reinterpret_cast<void*>(&helper_program));
  return concat(shim.substr(0, shim.rfind('/')), "/../../bin/glyphcc");
}

/// The program's environment, less what it tells the loader: its libraries are not the helper's.
Strings helper_environment() {
  Strings entries;
  for (char** entry = environ; entry && *entry; ++entry) {
    if (!std::string_view(*entry).starts_with("LD_")) entries.emplace_back(*entry);
  }
  if (const char* path = getenv(library_path_variable)) entries.push_back(concat("LD_LIBRARY_PATH=", path));
  return entries;
}

/// Gives 0, or an `errno`.
int spawn_helper(std::string program, int socket, pid_t& child) {
  std::string argument(helper_argument);
  char* const arguments[] = {program.data(), argument.data(), nullptr};
  Strings entries = helper_environment();
  std::vector<char*> environment(entries.size() + 1);
  std::ranges::transform(entries, environment.begin(), [](std::string& entry) { return entry.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, helper_descriptor);
  for (int stream = 0; stream < helper_descriptor; ++stream)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);

  // In a session of its own, it does not hear the Ctrl-C that an interactive program survives.
  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);

  const int failure = posix_spawn(&child, arguments[0], &actions, &attributes, arguments, environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

Result<Connection*> start_helper() {
  const std::string program = helper_program();
  const auto ends = Channel::connect();
  // Never the number of a standard stream that the program has closed, and may still write to.
  const int socket = ends ? fcntl(ends->first.descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
  pid_t child = 0;
  const int failure = socket >= 0 ? spawn_helper(program, ends->second.descriptor(), child) : errno;
  if (failure == 0) return &pool().connections.emplace_back(socket, child);
  if (socket >= 0) close(socket);
  return Error{concat("cannot start '", program, "': ", std::generic_category().message(failure))};
}

/// An idle helper, or a new one.
Result<Connection*> acquire() {
  const std::scoped_lock lock(pool().mutex);
  std::list<Connection>& connections = pool().connections;
  connections.remove_if([](const Connection& one) { return !one.busy && !one.is_ready(); });
  for (Connection& one : connections) {
    if (!std::exchange(one.busy, true)) return &one;
  }
  return start_helper();
}

/// Lets the helper wait for the next thread, unless it has failed.
void release(Connection* connection, bool has_failed) {
  const std::scoped_lock lock(pool().mutex);
  connection->busy = false;
  if (has_failed) pool().connections.remove_if([&](const Connection& one) { return &one == connection; });
}

std::optional<Step> exchange(Connection& connection, const Request& request, const Compile& compile,
                             const std::function<void()>& meanwhile) {
  const Channel& channel = connection.channel;
  const auto send = [&](const auto& message) {
    return channel.send(wire::encode(message), Deadline::after(patience_in_seconds));
  };
  bool is_sent = send(request);
  if (meanwhile) meanwhile();
  connection.reap_starter();  // No sooner, since it takes milliseconds to load.
  while (is_sent) {
    const auto bytes = channel.receive(Deadline::after(patience_in_seconds));
    auto step = bytes ? wire::decode<Step>(*bytes) : std::nullopt;
    if (!step || step->last) return step;
    is_sent =
        step->spots ? send(find_embeddings(request.input.source, *step->spots)) : send(compile(step->input));
  }
  return std::nullopt;
}

}  // namespace

Result<Step> converse(Request request, const Compile& compile, const std::function<void()>& meanwhile) {
  if (const char* options = getenv(options_variable)) request.own_options = options;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const auto connection = acquire();
    if (!connection) return connection.error();
    auto last = exchange(**connection, request, compile, meanwhile);
    release(*connection, !last);
    if (last) return std::move(*last);
  }
  return Error{"its helper process ended without an answer; 'glyphcc check' on this source may tell why"};
}

std::string ask(const Request& question) {
  auto last = converse(question, {});
  return last ? std::move(last->verdict.log) : "";
}

void say(std::string_view text) {
  if (!text.empty()) std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

std::string working_folder() {
  std::error_code no_folder;
  return std::filesystem::current_path(no_folder);
}

std::string header_folder() {
  const std::scoped_lock lock(pool().mutex);
  return pool().header_folder;
}

void set_header_folder(const std::string& before, const std::string& folder) {
  const std::scoped_lock lock(pool().mutex);
  if (!folder.empty() && pool().header_folder == before) pool().header_folder = folder;
}

}  // namespace glyphcc::exec
