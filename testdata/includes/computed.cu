// Only the preprocessor knows which header a macro names.
// expected-no-diagnostics
#define HEADER "物理.cuh"
#include HEADER
extern "C" __global__ void k(float* x) {
  *x = 密度(*x);
}
