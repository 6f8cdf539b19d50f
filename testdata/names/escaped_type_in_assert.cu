// From 11.8, NVRTC crashes when the name of the function around an assert holds an escape.
// expected-no-diagnostics
struct \u03a9 {
  int n;
};
__global__ void k(\u03a9* x) { assert(x->n > 0); }
