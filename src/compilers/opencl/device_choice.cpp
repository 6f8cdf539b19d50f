// Chooses an OpenCL device, and remembers it so that a cache hit loads no driver.
#include "compilers/opencl/device_choice.h"

#include <algorithm>

#include "base/wire.h"
#include "cache/snapshot.h"
#include "cache/store.h"
#include "compilers/opencl/opencl.h"
#include "os/paths.h"
#include "os/shared_library.h"

namespace glyphcc {
namespace {

/// What decides, besides the hardware, which drivers load and how they compile.
std::string drivers_stamp() {
  Strings stamp{file_stamp("/etc/ld.so.cache")};  // A driver's compiler may be a library of its own.
  for (const std::string& variable : environment_entries()) {
    for (const std::string_view start :
         {"OCL_", "OPENCL_", "POCL_", "CUDA_", "GPU_", "ROCR_", "HIP_", "AMD_", "IGC_", "ZE_", "CL_",
          "RUSTICL_", "LD_LIBRARY_PATH=", "CONDA_PREFIX="}) {
      if (variable.starts_with(start)) stamp.emplace_back(variable);
    }
  }
  std::ranges::sort(stamp);
  return wire::encode(stamp);
}

/// Hardware changes only with a boot, or with the devices that a container is given. Empty if unknown.
std::string machine_stamp() {
  const auto boot = read_file("/proc/sys/kernel/random/boot_id");
  if (!boot || boot->empty()) return {};
  Strings stamp{*boot, file_stamp(own_binary()), drivers_stamp()};
  for (const std::string& place :
       {std::string("/etc/OpenCL/vendors"), environment("OCL_ICD_VENDORS"), environment("OPENCL_VENDOR_PATH"),
        environment("CONDA_PREFIX") + "/etc/OpenCL/vendors"}) {
    if (place.empty()) continue;
    stamp.push_back(file_stamp(place));
    for (const std::string& name : list_folder(place)) stamp.push_back(file_stamp(join_path(place, name)));
  }
  extend(stamp, list_folder("/dev/dri"));
  for (const std::string& name : list_folder("/dev")) {
    if (name.starts_with("nvidia") || name == "kfd") stamp.push_back(name);
  }
  return wire::encode(stamp);
}

struct ChosenDevice {
  std::string target, description, library, library_stamp;
};

Result<ChosenDevice> ask_for_device(const std::string& wanted, Executor& executor, const Limits& limits) {
  const auto platforms = executor.run(opencl_listing_step, '\0', limits);
  if (!platforms) return platforms.error();
  for (const OpenClPlatform& platform : *platforms) {
    for (const OpenClDevice& device : platform.devices) {
      if (!wanted.empty() && device.target != wanted) continue;
      return ChosenDevice{device.target,
                          wire::encode(Strings{platform.version, device.name, device.driver_version}),
                          platform.library, file_stamp(platform.library)};
    }
  }
  return Error{concat("there is no OpenCL device", wanted.empty() ? "" : concat(" '", wanted, "'"),
                      "; see 'glyphcc platforms'")};
}

}  // namespace

Result<OpenClChoice> choose_opencl_device(const Job& job, Executor& executor) {
  const std::string wanted = job.target.is_cuda() ? "" : job.target.name;
  const std::string machine = job.uses_cache() ? machine_stamp() : "";
  const Store store(machine.empty() ? "" : job.cache_dir, Store::Counting::off);
  const std::string key = concat("OpenCL device ", wanted, ' ', machine);
  auto device = store.get_as<ChosenDevice>(key);
  if (!device || device->library_stamp != file_stamp(device->library)) {
    auto asked = ask_for_device(wanted, executor, job.flags.limits);
    if (!asked) return asked.error();
    device = std::move(*asked);
    store.put(key, wire::encode(*device));
  }
  return OpenClChoice{device->target, wire::encode(*device) + drivers_stamp()};
}

}  // namespace glyphcc
