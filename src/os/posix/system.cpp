// One or two calls each. `/proc` and `mallopt` are those of Linux and glibc.
#include "os/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <filesystem>
#include <memory>
#include <tuple>

#include "base/strings.h"

namespace glyphcc {

int process_id() { return getpid(); }

int parent_id() { return getppid(); }

uint32_t user_id() { return geteuid(); }

bool process_exists(int id) { return kill(id, 0) == 0 || errno == EPERM; }

void remove_variable(const char* name) { unsetenv(name); }

void end_after(unsigned seconds) { alarm(seconds); }

void around_fork(void (*before)(), void (*after)()) { pthread_atfork(before, after, after); }

void survive_broken_pipes() { std::ignore = std::signal(SIGPIPE, SIG_IGN); }

InterruptSwitch::InterruptSwitch() : before_(std::signal(SIGINT, SIG_IGN)) {}

void InterruptSwitch::set(bool is_heeded) const {
  std::ignore = std::signal(SIGINT, is_heeded ? before_ : SIG_IGN);
}

Strings start_program(int count, char** words) {
  // If one of the three is closed, the next file to be opened would take its place.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It is opened for the wrong direction, so that using it still fails.
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
  }
  // If the parent has left it ignored, no child's status could be collected, here or in nvcc.
  std::signal(SIGCHLD, SIG_DFL);
  return {words, words + count};
}

bool write_text(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.begin(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

unsigned system_code_page() { return 0; }

KeptLocale::KeptLocale() : locale_(uselocale(nullptr)) {}

KeptLocale::~KeptLocale() { uselocale(static_cast<locale_t>(locale_)); }

void close_inherited(int first) {
  std::vector<int> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
    numbers.push_back(static_cast<int>(to_number(entry.path().filename().string()).value_or(0)));
  for (const int number : numbers) {
    if (number >= first) close(number);
  }
}

void tune_memory_for_compilers() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  // The heap keeps this block. Its large pages are quicker to fill, and to give back while the caller waits.
  std::string first_block;
  reserve_large(first_block, 24 << 20);
}

void reserve_large(std::string& text, size_t size) {
  constexpr size_t large_page = 2 << 20;
  text.reserve(size);
  void* start = text.data();
  if (std::align(large_page, large_page, start, size))
    madvise(start, size - size % large_page, MADV_HUGEPAGE);
}

std::string binary_at(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fname : "";
}

bool is_own_folder(const std::string& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool may_list(const std::string& folder) { return access(folder.c_str(), R_OK | X_OK) == 0; }

void touch(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

void append_to_log(const std::string& path, std::string_view bytes, int64_t limit) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return;
  if (write(file, bytes.data(), bytes.size()) > 0 && lseek(file, 0, SEEK_CUR) > limit)
    std::ignore = ftruncate(file, 0);
  close(file);
}

FolderAlias::FolderAlias(const std::string& folder)
    : handle(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)),
      path(concat("/proc/self/fd/", handle.number())) {}

void become_orphan() {
  if (fork() != 0) _exit(0);
}

}  // namespace glyphcc
