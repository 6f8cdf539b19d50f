// Child processes. Arguments are always a vector; no shell reads them.
//
// Each system has its own code, because LLVM's `ExecuteAndWait` has no pipes, working folder or process
// groups.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <glyphcc/result.h>

#include "base/strings.h"
#include "os/channel.h"

namespace glyphcc {

struct Command {
  Strings arguments;    ///< The first is the program, which is searched for in PATH.
  Strings environment;  ///< `NAME=value` entries that override this process's.
  std::string folder;   ///< Where it runs; empty for the working folder.
};

struct Ending {
  int status = 0;  ///< The exit status, or 128 + `signal` as a shell has it.
  int signal = 0;  ///< On Windows, the code of an exception.

  [[nodiscard]] bool is_interrupt() const;
  [[nodiscard]] bool is_crash() const;
};

/// A running child, which is killed when this is destroyed.
class Child {
 public:
  /// `streams[i]` becomes the child's descriptor `i`; -1 stands for /dev/null. With `own_group`,
  /// killing the child kills what it has started too, but the terminal's signals do not reach it.
  static Result<Child> spawn(const Command& command, const std::vector<int>& streams, bool own_group = false);
  Child(Child&& other) noexcept
      : id_(std::exchange(other.id_, 0)), own_group_(other.own_group_), handles_(std::move(other.handles_)) {}
  Child& operator=(Child&&) = delete;
  ~Child() { kill(); }

  Ending wait();

  /// Kills the child unless it has ended, and says how it ended.
  Ending kill();

  [[nodiscard]] int id() const { return id_; }

 private:
  Child(int id, bool own_group) : id_(id), own_group_(own_group) {}
  int id_;
  bool own_group_;
  struct Handles;
  std::shared_ptr<Handles> handles_;  ///< Windows has them.
};

struct Finished {
  Ending ending;
  bool timed_out = false;
  std::string out, err;
};

struct RunOptions {
  bool capture_out = true;   ///< Standard error always is.
  bool share_input = false;  ///< Whether the child reads our standard input, instead of nothing.
  Deadline deadline;
};

/// Runs a command to its end. It is an error only if the command cannot be started.
Result<Finished> run(const Command& command, const RunOptions& options = {});

/// Turns this process into `command`. Returns only if that fails.
Error become(const Command& command);

/// Caps the memory that this process and its later children may allocate.
void limit_memory(uint64_t bytes);

/// The size beyond which this process cannot write to a file.
uint64_t file_size_limit();

/// "SIGSEGV (Segmentation fault)".
std::string describe_signal(int signal);

}  // namespace glyphcc
