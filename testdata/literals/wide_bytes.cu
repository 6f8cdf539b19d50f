// NVRTC silently makes each byte of UTF-8 one unit of a wide string.
// verify-flags: -std=c++11
// expected-ptx {{184, 3, 0, 0, 97}}
__device__ char32_t text[] = U"θa";
extern "C" __global__ void k(const void** out) { *out = text; }
