// #x must give the name as it was written, not as it was mangled.
// verify-flags: -std=c++11
// expected-ptx {{206, 184, 109, 97, 120}}
#define NAME(x) #x
__device__ char text[] = NAME(θmax);
extern "C" __global__ void k(const void** out) { *out = text; }
