// OpenCL, through whatever loader the machine has. A driver may crash the process that performs a step.
#pragma once

#include <glyphcc/platform.h>

#include "compilers/back_end.h"

namespace glyphcc {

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

/// At least one platform, or why there is none. The request means nothing.
extern const Step<char, std::vector<OpenClPlatform>> opencl_listing_step;

/// A relocatable request gives a compiled object; any other an executable, and its kernels.
extern const Step<CompileRequest, Reply> opencl_compile_step;
extern const Step<LinkRequest, Reply> opencl_link_step;

/// For a caller that has its own context and devices.
using RunOpenCl = std::function<Result<Reply>(const CompileRequest&)>;
CompilerPtr opencl_compiler(RunOpenCl run);

}  // namespace glyphcc
