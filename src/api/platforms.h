// The search for the compilers and GPUs behind the public `Platform` and `Device`.
#pragma once

#include <glyphcc/platform.h>

#include "worker/executor.h"

namespace glyphcc {

/// Each platform of a kind, or why it cannot be used; the default comes first, and there is always one entry.
std::vector<Result<Platform>> find_platforms(Platform::Kind kind, Executor& executor);

/// Those of every kind that can be used.
std::vector<Platform> working_platforms(Executor& executor);

/// The devices that every NVRTC and nvcc share.
Result<std::vector<Device>> cuda_gpus();

inline const char* name_of(Device::Type type) {
  constexpr const char* names[] = {"cpu", "gpu", "accelerator", "custom"};
  return names[static_cast<size_t>(type)];
}

}  // namespace glyphcc
