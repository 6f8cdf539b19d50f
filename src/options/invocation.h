// The command of a build's compiler: nvcc, GCC or Clang. It is never read as glyphcc's own options.
#pragma once

#include <string>
#include <vector>

#include "options/language.h"
#include "options/preprocessing.h"

namespace glyphcc {

struct Invocation {
  enum class Driver : uint8_t { nvcc, host };
  Driver driver = Driver::host;
  std::string program;  ///< Empty for flags that name no compiler, as those of compile_flags.txt.
  std::string folder;   ///< Where it runs; empty for the working folder.
  Arguments arguments;  ///< With those of its response files, and a host compiler's unpacked.

  [[nodiscard]] bool is_nvcc() const { return driver == Driver::nvcc; }
};

/// `words` are those after the program. Only a response file that cannot be read is an error.
Result<Invocation> read_invocation(std::string program, const Strings& words, std::string folder = {});

/// The variables whose words nvcc puts before and after its own arguments.
inline constexpr const char* nvcc_flag_variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

/// The same command with the arguments that its compiler takes from the environment.
Invocation with_environment(Invocation invocation);

/// The host compiler's arguments: its own, or those that nvcc gives it of the user's, in nvcc's order.
Arguments host_arguments(const Invocation& invocation);

/// One of the files that a command names.
struct Operand {
  std::string path;
  Language language = Language::other;
  std::string stated = "none";  ///< The value of the `-x` that is in force.

  /// Whether it is C, C++ or CUDA that is still to be preprocessed.
  [[nodiscard]] bool is_source() const { return language != Language::other && language != Language::opencl; }

  /// Whether `compiler` reads it as C. With no `-x`, g++ and clang++ take a `.c` file for C++.
  [[nodiscard]] bool is_c_to(std::string_view compiler) const;

  /// The value of a `-x` that keeps its meaning. After `-x none`, g++ would take a `.c` file for C.
  [[nodiscard]] std::string restated_for(std::string_view compiler) const;
};

std::vector<Operand> operands_of(const Invocation& invocation);

/// Those of the operands that are sources.
std::vector<Operand> sources_of(const Invocation& invocation);

}  // namespace glyphcc
