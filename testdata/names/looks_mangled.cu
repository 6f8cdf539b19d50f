// An ASCII name that looks mangled must not be "restored" in a message.
extern "C" __global__ void k(float* x) {
  float θ = 1;
  // expected-error@+1:13 {{identifier "cvt_u1024" is undefined}}
  *x = θ + cvt_u1024;
}
