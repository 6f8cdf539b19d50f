// The compiler counts columns in the mangled line, which is longer.
extern "C" __global__ void k(float* x) {
  float 密度 = 1, 𝑥 = 2;
  // expected-error@+1:24 {{identifier "скорость" is undefined}}
  *x = 密度 + 𝑥 + скорость;
}
