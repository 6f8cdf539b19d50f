// ## makes a literal wide, which its own line does not show.
// verify-flags: -std=c++11
// expected-ptx {{184, 3, 0, 0, 97}}
#define WIDE(x) U##x
__device__ char32_t text[] = WIDE("θa");
extern "C" __global__ void k(const void** out) { *out = text; }
