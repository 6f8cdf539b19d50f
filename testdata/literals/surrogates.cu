// A character beyond U+FFFF is two units of UTF-16.
// verify-flags: -std=c++11
// expected-ptx {{53, 216, 101, 220, 97}}
__device__ char16_t text[] = u"𝑥a";
extern "C" __global__ void k(const void** out) { *out = text; }
