// NVRTC cuts an escape in a narrow string to one byte.
// verify-flags: -std=c++11
// expected-ptx {{97, 206, 184, 98}}
__device__ char text[] = "a\u03b8b";
extern "C" __global__ void k(const void** out) { *out = text; }
