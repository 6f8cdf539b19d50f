// OpenCL, through whatever loader the machine has. These functions run in this process, which a driver
// may crash; `Executor` runs them in a worker.
#pragma once

#include <glyphcc/platform.h>

#include "backends/link_request.h"

namespace glyphcc {

constexpr std::string_view opencl_target_prefix = "opencl:";

struct OpenClDevice {
  std::string target;  ///< `opencl:PLATFORM:DEVICE`.
  Device::Type type = Device::Type::custom;
  std::string name, vendor, driver_version;
  Strings extensions, built_in_kernels;
};

struct OpenClPlatform {
  std::string name, vendor, version, profile;
  std::string library;  ///< The vendor's own, behind the loader.
  Strings extensions;
  std::vector<OpenClDevice> devices;
};

/// At least one, or why there is none.
Result<std::vector<OpenClPlatform>> opencl_platforms();

/// A relocatable request gives a compiled object; any other an executable, and its kernels.
CompileReply compile_with_opencl(const CompileRequest& request);
CompileReply link_with_opencl(const LinkRequest& request);

}  // namespace glyphcc
