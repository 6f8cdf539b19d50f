// A macro that holds a pragma cannot be replaced by its expansion, so its text stays mangled.
#define TRACE(x) _Pragma("unroll") for (int i = 0; i < 2; ++i) printf(#x)
extern "C" __global__ void k() {
  // expected-warning@+1:3 {{turns non-ASCII code into text, "θ", which the program will have in its ASCII spelling [-Wmangled-text]}}
  TRACE(θ);
}
