// A narrow piece takes the prefix of the piece beside it, even with no space between them.
// verify-flags: -std=c++11
// expected-ptx {{97, 0, 0, 0, 184, 3, 0, 0, 98}}
__device__ char32_t text[] = U"a""θ""b";
extern "C" __global__ void k(const void** out) { *out = text; }
