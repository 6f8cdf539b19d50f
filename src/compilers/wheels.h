// NVIDIA's Python wheels. From CUDA 13 on they share one toolkit's folder, site-packages/nvidia/cu13. Before
// that each has a folder of its own, and nvidia/cuda_nvrtc stands for the toolkit.
#pragma once

#include "base/strings.h"

namespace glyphcc {

/// The toolkits' folders on the path of the Python in which glyphcc is installed, the newest first.
Strings wheels_of_own_python();

/// The same for an activated virtual or conda environment.
Strings wheels_of_active_environment();

bool is_wheel(std::string_view root);

// These give nothing unless `root` is a nvidia/cuda_nvrtc.

Strings headers_of_separate_wheels(std::string_view root);

/// The folder for a library such as "libnvJitLink".
std::string separate_wheel_of(std::string_view stem, std::string_view root);

}  // namespace glyphcc
