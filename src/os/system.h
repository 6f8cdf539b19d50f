// The small questions and settings of a process that the standard library has no words for.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "base/strings.h"
#include "os/descriptor.h"

namespace glyphcc {

int process_id();
int parent_id();
uint32_t user_id();
bool process_exists(int id);

/// Takes it out of the environment. No other thread may have been started.
void remove_variable(const char* name);

/// Ends this process after so many seconds. 0 calls that off.
void end_after(unsigned seconds);

/// Registers what a fork must do: `before` it, and afterwards in both processes.
void around_fork(void (*before)(), void (*after)());

/// Makes a write to a closed pipe fail, where it would end the process.
void survive_broken_pipes();

/// Ctrl-C is ignored from its making on, except while `is_heeded`. One that was ignored before stays so.
class InterruptSwitch {
 public:
  InterruptSwitch();
  void set(bool is_heeded) const;

 private:
  void (*before_)(int);
};

/// Readies the standard streams and the signals, and gives the arguments of `main` as UTF-8.
Strings start_program(int count, char** words);

/// Writes UTF-8 to a standard stream as it is, or to a console of Windows as text. False if that fails.
bool write_text(std::FILE* stream, std::string_view text);

/// The code page in which a compiler on Windows reads a file with no mark; 0 on any other system.
unsigned system_code_page();

/// Gives the calling thread back the locale that it had when this was made.
class KeptLocale {
 public:
  KeptLocale();
  KeptLocale(const KeptLocale&) = delete;
  KeptLocale& operator=(const KeptLocale&) = delete;
  ~KeptLocale();

 private:
  [[maybe_unused]] void* locale_;
};

/// Closes each descriptor that a parent has left open, from `first` on.
void close_inherited(int first);

/// Compilers allocate in many small steps. A second arena, or a heap that grows and shrinks a page at a time,
/// costs them a system call for each.
void tune_memory_for_compilers();

/// `reserve`, for a text that may be of many megabytes. Asks for large pages, since faulting in small ones
/// takes longer than filling them.
void reserve_large(std::string& text, size_t size);

/// The file of the loaded program or library that has `address` in it; empty if none has.
std::string binary_at(const void* address);

/// Whether it is a folder of this user's in which no other can write.
bool is_own_folder(const std::string& folder);

bool may_list(const std::string& folder);

/// Sets a file's modification time to now.
void touch(const std::string& path);

/// Adds to a private file that many processes share, and empties it once it has more than `limit` bytes.
void append_to_log(const std::string& path, std::string_view bytes, int64_t limit);

/// Another path of a folder, valid in this process while this lives. It has no blank, and is much the same
/// each time.
struct FolderAlias {
  explicit FolderAlias(const std::string& folder);

  Descriptor handle;
  std::string path;
};

/// Goes on in a child whose parent exits. No other thread may have been started.
void become_orphan();

}  // namespace glyphcc
