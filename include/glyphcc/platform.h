// The compilers and devices of this machine. Both classes never change, and copies share their state.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glyphcc/archs.h>
#include <glyphcc/export.h>
#include <glyphcc/result.h>

namespace glyphcc {

class Device {
 public:
  enum class Type { cpu, gpu, accelerator, custom };

  /// What `Options::targets` takes to build for it: `sm_90`, or `opencl:PLATFORM:DEVICE` with the numbers
  /// that `clGetPlatformIDs` and `clGetDeviceIDs` give them, from 0.
  [[nodiscard]] GLYPHCC_API const std::string& target() const;

  [[nodiscard]] GLYPHCC_API Type type() const;
  [[nodiscard]] GLYPHCC_API const std::string& name() const;
  [[nodiscard]] GLYPHCC_API const std::string& vendor() const;
  [[nodiscard]] GLYPHCC_API const std::string& driver_version() const;

  /// Both are empty for a CUDA device.
  [[nodiscard]] GLYPHCC_API const std::vector<std::string>& extensions() const;
  [[nodiscard]] GLYPHCC_API const std::vector<std::string>& built_in_kernels() const;

 private:
  friend struct Internals;
  struct State;
  explicit Device(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

class Platform {
 public:
  enum class Kind { nvrtc, nvcc, opencl };

  [[nodiscard]] GLYPHCC_API Kind kind() const;
  [[nodiscard]] GLYPHCC_API const std::string& name() const;
  [[nodiscard]] GLYPHCC_API const std::string& vendor() const;
  [[nodiscard]] GLYPHCC_API const std::string& version() const;

  /// Its library or program. For NVRTC, the flag `--nvrtc` takes this.
  [[nodiscard]] GLYPHCC_API const std::string& path() const;

  /// Both are empty except for OpenCL.
  [[nodiscard]] GLYPHCC_API const std::string& profile() const;
  [[nodiscard]] GLYPHCC_API const std::vector<std::string>& extensions() const;

  /// The real architectures that it compiles for; none for OpenCL.
  [[nodiscard]] GLYPHCC_API const std::vector<Arch>& archs() const;

  /// All its devices, or those of one type. For NVRTC and nvcc this starts the CUDA driver, and without a
  /// driver or a GPU the error says so.
  GLYPHCC_API Result<std::vector<Device>> devices(std::optional<Device::Type> type = {}) const;

 private:
  friend struct Internals;
  struct State;
  explicit Platform(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// Every NVRTC, nvcc and OpenCL platform that works, in that order, and the default of each kind first.
GLYPHCC_API std::vector<Platform> platforms();

/// The one that glyphcc uses unless told otherwise, or why there is none.
GLYPHCC_API Result<Platform> default_platform(Platform::Kind kind = Platform::Kind::nvrtc);

}  // namespace glyphcc
