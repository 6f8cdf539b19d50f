// A call that stringifies is written out, so the macros in it must have the values that this NVRTC gives them.
// verify-flags: --use_fast_math -Wno-mangled-text
#if __USE_FAST_MATH__ && __CUDACC_VER_BUILD__ > 0
#define WIDTH 7001
#else
#define WIDTH 7002
#endif
#define SHOW(x) (0 * sizeof #x + (x))

// expected-ptx {{7001}}
__global__ void k(int* out, int θ) { *out = SHOW(θ + WIDTH); }
