// A hexadecimal escape for θ would run on into the letter after it.
// verify-flags: -std=c++11
// expected-ptx {{206, 184, 102, 97, 99, 101, 55}}
__device__ char text[] = "θface7";
extern "C" __global__ void k(const void** out) { *out = text; }
