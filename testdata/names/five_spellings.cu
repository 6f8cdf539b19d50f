// UTF-8 and the four kinds of escape spell one name.
// expected-no-diagnostics
extern "C" __global__ void k(float* x) {
  float θ = 1;
  *x = \u03b8 + \U000003B8 + \u{3b8} + \N{GREEK SMALL LETTER THETA};
}
