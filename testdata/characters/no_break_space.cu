// A no-break space looks like any other, and NVRTC refuses it.
extern "C" __global__ void k(float* x) {
  // expected-warning@+1:7 {{U+00A0 NO-BREAK SPACE is read as a space [-Wodd-space]}}
  *x = 1;
}
