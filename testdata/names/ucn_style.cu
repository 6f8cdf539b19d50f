// Escapes in place of mangling work only in the few places where NVRTC takes them.
// verify-flags: --style=ucn
extern "C" __global__ void k(float* x) {
  // expected-warning@+1:9 {{NVRTC refuses or crashes on many names written as universal character names; leave out --style=ucn [-Wucn-unsafe]}}
  float θ = 1;
  *x = θ;
}
