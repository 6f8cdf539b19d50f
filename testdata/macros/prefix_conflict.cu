// A macro that cannot be replaced by its expansion uses one literal both narrow and wide.
// verify-flags: -std=c++11
#define BOTH(x) _Pragma("unroll") for (int i = 0; i < 2; ++i) out[i] = sizeof(x) + sizeof(U##x)
extern "C" __global__ void k(int* out) {
  // expected-error@+1:8 {{macros use this literal with different prefixes, in a way that one ASCII spelling cannot serve; write a literal for each use [-Wliteral-encoding]}}
  BOTH("θ");
}
