// No escape can spell the name of a header, and its text needs rewriting too.
// expected-no-diagnostics
#include "物理.cuh"
extern "C" __global__ void k(float* x) {
  *x = 密度(*x);
}
