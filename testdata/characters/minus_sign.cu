// A formula copied from a paper has U+2212, which Clang lexes as part of the name before it.
extern "C" __global__ void k(float* x) {
  float q = *x;
  // expected-error@+1:9 {{U+2212 MINUS SIGN is not an operator; did you mean '-'? [-Wlookalike-character]}}
  *x = q−1;
}
