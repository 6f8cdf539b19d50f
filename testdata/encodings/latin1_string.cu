// A string is UTF-8 in the program, whatever the file is in.
// verify-flags: --input-charset=latin1
// expected-ptx {{97, 194, 181, 109}}
__device__ char text[] = "aµm";
extern "C" __global__ void k(const void** out) { *out = text; }
