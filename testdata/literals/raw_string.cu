// A raw string has no escapes, so it must become an ordinary one, with its lines kept.
// verify-flags: -std=c++11
// expected-ptx {{184, 3, 92, 0, 10, 0, 34, 0, 97}}
__device__ char16_t text[] = uR"(θ\
"a)";
extern "C" __global__ void k(const void** out) { *out = text; }
