// What the system knows of a file without reading it.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace glyphcc {

using FileTime = std::chrono::sys_time<std::chrono::nanoseconds>;

struct FileStatus {
  bool is_folder = false;
  uint64_t identity = 0;  ///< Its number on its disk.
  uint64_t size = 0;
  FileTime changed;  ///< Unlike the modification time, no program can set this back.
};

/// Follows links. Nothing if there is no such file.
std::optional<FileStatus> status_of(const std::string& path);

/// The time that a file would be given if it changed now. It lags behind the system's clock by up to a tick.
FileTime file_clock();

/// Waits for the next tick, and gives a time that is later than that of every change so far.
FileTime next_file_clock();

}  // namespace glyphcc
