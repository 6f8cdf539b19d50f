// Deep brackets overflow the stack of NVRTC.
// verify-flags: --max-bracket-depth=4
extern "C" __global__ void k(float* x) {
  // expected-error@+1:11 {{brackets are nested more than 4 deep; raise the limit with --max-bracket-depth [-Wbracket-depth]}}
  *x = ((((1))));
}
