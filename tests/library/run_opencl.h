// Runs a built OpenCL kernel, for the tests. It needs no OpenCL headers.
#pragma once

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <glyphcc/module.h>

namespace glyphcc::test {

using Floats = std::array<float, 4>;

/// Runs `kernel void NAME(global float*)` once, on the build's device. Nothing if any step fails.
inline std::optional<Floats> run_opencl(const Build& build, const std::string& name, Floats data) {
  void* library = dlopen("libOpenCL.so.1", RTLD_LAZY);
  const auto symbol = build.symbol(name);
  if (!library || !symbol) return std::nullopt;
  int code = 0;
  const auto call = [&](const char* function, auto... arguments) {
    if (code == 0)
      code = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, function))(arguments...);
  };
  const auto make = [&](const char* function, auto... arguments) {
    const auto create = reinterpret_cast<void* (*)(decltype(arguments)..., int*)>(dlsym(library, function));
    return code == 0 ? create(arguments..., &code) : nullptr;
  };
  std::array<void*, 16> platforms{};
  std::array<void*, 16> devices{};
  const std::string& target = build.target();
  call("clGetPlatformIDs", 16U, platforms.data(), nullptr);
  call("clGetDeviceIDs", platforms.at(std::stoi(target.substr(target.find(':') + 1))), uint64_t{0xFFFFFFFF},
       16U, devices.data(), nullptr);
  void* device = devices.at(std::stoi(target.substr(target.rfind(':') + 1)));
  void* context = make("clCreateContext", nullptr, 1U, &device, nullptr, nullptr);
  const size_t size = build.image().size();
  const char* bytes = build.image().data();
  void* program = make("clCreateProgramWithBinary", context, 1U, &device, &size, &bytes, nullptr);
  call("clBuildProgram", program, 1U, &device, "", nullptr, nullptr);
  void* kernel = make("clCreateKernel", program, symbol->c_str());
  constexpr uint64_t copy_host_pointer = 1 << 5;
  void* buffer = make("clCreateBuffer", context, copy_host_pointer, sizeof data, data.data());
  void* queue = make("clCreateCommandQueue", context, device, uint64_t{0});
  const size_t one = 1;
  call("clSetKernelArg", kernel, 0U, sizeof(void*), &buffer);
  call("clEnqueueNDRangeKernel", queue, kernel, 1U, nullptr, &one, nullptr, 0U, nullptr, nullptr);
  call("clEnqueueReadBuffer", queue, buffer, 1U, size_t{0}, sizeof data, data.data(), 0U, nullptr, nullptr);
  call("clReleaseCommandQueue", queue);
  call("clReleaseMemObject", buffer);
  call("clReleaseKernel", kernel);
  call("clReleaseProgram", program);
  call("clReleaseContext", context);
  return code == 0 ? std::optional(data) : std::nullopt;
}

}  // namespace glyphcc::test
