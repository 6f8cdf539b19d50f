// `glyphcc platforms`.
#include "api/platforms.h"

#include "cli/command.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

void line(size_t depth, const std::string& text) {
  print(concat(std::string(2 * depth, ' '), printable(text), '\n'));
}

void list(size_t depth, std::string_view label, const Strings& items) {
  if (!items.empty()) line(depth, concat(label, ": ", join(items, " ")));
}

void show(const Device& device) {
  line(1, concat(device.target(), ": ", device.name(), " (", name_of(device.type()), ", ", device.vendor(),
                 ", driver ", device.driver_version(), ')'));
  list(2, "extensions", device.extensions());
  list(2, "built-in kernels", device.built_in_kernels());
}

void show(const Platform& platform, bool is_default) {
  const bool opencl = platform.kind() == Platform::Kind::opencl;
  line(0, concat(opencl ? "OpenCL: " + platform.name() : concat(platform.name(), ' ', platform.version()),
                 is_default ? " (default)" : ""));
  line(1, "vendor: " + platform.vendor());
  if (opencl) line(1, "version: " + platform.version());
  if (opencl) line(1, "profile: " + platform.profile());
  if (!platform.path().empty()) line(1, "path: " + platform.path());
  list(1, "extensions", platform.extensions());
  Strings archs;
  for (const Arch& arch : platform.archs()) archs.push_back(arch.name());
  list(1, "architectures", archs);
  if (!opencl) return;
  const auto devices = platform.devices();
  for (const Device& device : *devices) show(device);
  if (devices->empty()) line(1, "no devices");
}

int run_platforms(const Arguments& arguments) {
  if (const auto stray = arguments.last(Option::input))
    return fail({concat("platforms takes no arguments, but got '", *stray, "'")});
  Executor executor(Executor::Mode::isolated);
  using enum Platform::Kind;
  for (const auto& [kind, name] :
       {std::pair(nvrtc, "NVRTC"), std::pair(nvcc, "nvcc"), std::pair(opencl, "OpenCL")}) {
    const auto all = find_platforms(kind, executor);
    for (const Result<Platform>& found : all) {
      if (found) show(*found, &found == all.data());
      if (!found) line(0, concat(name, ": absent: ", found.error().message));
    }
  }
  const auto gpus = cuda_gpus();
  line(0, gpus ? "CUDA devices:" : "CUDA devices: absent: " + gpus.error().message);
  for (const Device& gpu : gpus ? *gpus : std::vector<Device>()) show(gpu);
  return 0;
}

}  // namespace

constexpr CommandInfo platforms_command{
    "platforms",
    "",
    "List the compilers and devices found, or why there are none",
    R"(A device's line starts with what -arch or --device takes to build for it.

example:
  glyphcc platforms
)",
    0,
    run_platforms};

}  // namespace glyphcc::cli
