// NVRTC silently encodes UTF-8 a second time in a u8 string.
// verify-flags: -std=c++11
// expected-ptx {{97, 206, 184, 98}}
__device__ char text[] = u8"aθb";
extern "C" __global__ void k(const void** out) { *out = text; }
