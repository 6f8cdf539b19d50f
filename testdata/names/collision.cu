// An ASCII name may already be what another name becomes.
extern "C" __global__ void k(float* x) {
  // expected-note@+1:9 {{'θ' is here}}
  float θ = 1;
  // expected-error@+1:9 {{'_u03B8' and 'θ' would become one name in ASCII; rename one of them [-Wmangled-collision]}}
  float _u03B8 = 2;
  *x = θ + _u03B8;
}
