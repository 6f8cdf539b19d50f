// The files that are embedded in the binary: stand-in headers, Clang's headers, Python code and tables.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace glyphcc {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// The headers in standins/, which give NVRTC the standard ones that it lacks.
std::span<const EmbeddedFile> stand_ins();

/// Clang's own headers for C, CUDA and OpenCL, so that no Clang need be installed.
std::span<const EmbeddedFile> clang_headers();

/// The Python code that reads kernels.
std::span<const EmbeddedFile> python_files();

/// The tables in data/.
std::span<const EmbeddedFile> data_files();

inline std::string_view data_file(std::string_view name) {
  return std::ranges::find(data_files(), name, &EmbeddedFile::name)->text;
}

inline const EmbeddedFile* find_stand_in(std::string_view name) {
  for (const EmbeddedFile& file : stand_ins()) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace glyphcc
