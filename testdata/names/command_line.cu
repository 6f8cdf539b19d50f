// A macro from the command line is mangled as one from a file is.
// verify-flags: -DΔt=0.5f
// expected-ptx-re {{{{0f3F000000|1056964608}}}}
extern "C" __global__ void k(float* x) {
  *x = Δt;
}
