// The name that was meant is found among the names as they were written.
extern "C" __global__ void k(float* x) {
  float τ_m = *x;
  // expected-error@+1:15 {{identifier "τ_n" is undefined; did you mean 'τ_m'?}}
  *x = τ_m / τ_n;
}
