// ptxas 12.9 and 13.0 refuse a non-ASCII byte in a comment of inline PTX.
// verify-flags: -arch=sm_75
// verify-requires: nvrtc >= 11
// expected-no-diagnostics
extern "C" __global__ void k(float* x) {
  asm volatile("// θ\n membar.gl;");
  *x = 1;
}
