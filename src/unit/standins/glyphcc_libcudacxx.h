// What every stand-in over libcu++ includes first.
//
// Those files name each entity in a using-declaration. One using-directive would be shorter, but under
// `using namespace std` it would set libcu++'s sqrt, move and tuple_size against NVRTC's own.
#pragma once

#if __CUDACC_VER_MAJOR__ < 12
#error "this standard header needs NVRTC 12 or later; the C headers, such as <cmath> and <cstdint>, do not"
#elif __cplusplus < 201703L
#error "this standard header needs -std=c++17 or later; the C headers, such as <cmath> and <cstdint>, do not"
#endif

// The <cuda_fp8.h> of CUDA 13, which has libcu++ in a folder of its own, needs the vector types of NVRTC 13.
#if __CUDACC_VER_MAJOR__ < 13 && __has_include(<cccl/cuda/std/version>) && !defined(CCCL_DISABLE_NVFP8_SUPPORT)
#define CCCL_DISABLE_NVFP8_SUPPORT
#endif

#include <glyphcc_integers.h>
#include <cuda/std/version>
#if CCCL_VERSION < 2003000
#error "this standard header needs the headers of CUDA 12.4 or later"
#endif

#include <cuda/std/cstddef>
#include <cstddef>
