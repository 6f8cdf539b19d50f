// The micro sign and Greek mu look the same, and are two names.
extern "C" __global__ void k(float* x) {
  // expected-note@+1:9 {{'µ' is here}}
  float µ = 1;
  // expected-warning@+1:9 {{'μ' looks like 'µ' but is another name: it has U+03BC GREEK SMALL LETTER MU where that has U+00B5 MICRO SIGN [-Wconfusable]}}
  float μ = 2;
  *x = µ + μ;
}
