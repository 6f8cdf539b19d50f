// From 11.8, NVRTC refuses a universal character name in the name of a kernel.
// expected-ptx {{.entry}}
extern "C" __global__ void \u03b8step(float* x) { *x = 1; }
