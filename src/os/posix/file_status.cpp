// File times, from `stat` and from the clock that the kernel stamps files with.
#include "os/file_status.h"

#include <sys/stat.h>

#include <ctime>
#include <thread>

namespace glyphcc {
namespace {

FileTime as_file_time(timespec time) {
  return FileTime(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileStatus{S_ISDIR(status.st_mode), status.st_ino, static_cast<uint64_t>(status.st_size),
                    as_file_time(status.st_ctim)};
}

FileTime file_clock() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return as_file_time(now);
}

FileTime next_file_clock() {
  const FileTime now = std::chrono::system_clock::now();
  for (int wait = 0; wait < 40 && file_clock() <= now; ++wait)  // Not for long, if the clock is set back.
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  return file_clock();
}

}  // namespace glyphcc
