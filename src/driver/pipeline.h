// The pipeline for one source and one target. Every command, and the library, is a client of this.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backends/nvrtc/toolkit.h"
#include "driver/executor.h"
#include "locate/log.h"

namespace glyphcc {

struct Job {
  Source main;
  std::vector<Source> headers, buffers;  ///< As in `UnitRequest`.
  Flags flags;
  Format format = Format::ptx;

  /// An architecture or an OpenCL device; empty for the default. `flags.archs` is the caller's to choose
  /// from.
  std::string arch;

  /// Only the diagnostics are wanted, so `Backend::automatic` may choose nvcc.
  bool check_only = false;
  std::string cache_dir;  ///< Empty for no cache.

  /// Called with the diagnostics so far: after the Unicode checks, and again before Clang is asked to
  /// explain the compiler's errors.
  std::function<void(const std::vector<Diagnostic>&)> progress;
};

/// The front end's result.
struct Prepared {
  Backend backend = Backend::none;  ///< Never `automatic`.
  Toolkit toolkit;                  ///< For NVRTC.
  std::string device;               ///< For OpenCL: its target.
  std::string device_stamp;         ///< Changes with the device and its driver.
  UnitRequest request;
  Unit unit;
  Assembly assembly;
  std::vector<Diagnostic> diagnostics;  ///< glyphcc's own, after the `-W` flags.
};

struct Outcome {
  Status status = Status::ok;
  std::string problem;  ///< Why it failed, where no diagnostic says so.
  std::vector<Diagnostic> diagnostics;
  Prepared prepared;       ///< Its unit has no files if the front end failed.
  CompileRequest request;  ///< What the compiler was given, if it got so far.
  CompileReply reply;
  bool from_cache = false;
};

/// The whole pipeline: `prepare`, the cache or the compiler, and `diagnose`.
Outcome run_job(const Job& job, Executor& executor);

/// Finds the compiler, then decodes, normalizes and checks the job's files for it.
Result<Prepared> prepare(const Job& job, Backend backend, Executor& executor);

/// What NVRTC or an OpenCL compiler is to be given.
CompileRequest make_request(const Job& job, const Prepared& prepared);

/// `prepared.diagnostics`, and after them the log's: located, explained, and after the `-W` flags.
std::vector<Diagnostic> diagnose(const Job& job, Prepared& prepared, std::string_view log,
                                 Executor& executor);
std::vector<Diagnostic> diagnose(const Job& job, Prepared& prepared, const std::vector<LogEntry>& entries,
                                 Executor& executor);

/// Sets the status and the problem, from the reply and the diagnostics.
void settle_status(Outcome& outcome);

/// The paths of the files on disk that a unit was made from.
Strings dependencies(const Unit& unit);

}  // namespace glyphcc
