// memcpy and memset are built into NVRTC. As with nvcc, device code has none of the others.
#pragma once

#include <stddef.h>
