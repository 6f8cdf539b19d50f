// What the compiler never reads raises nothing.
// expected-no-diagnostics
#ifdef DRAFT
x = a − b × “c”;
#endif
extern "C" __global__ void k(float* x) {
  *x = 1;
}
