// θ does not fit in a char.
extern "C" __global__ void k(float* x) {
  // expected-error@+1:8 {{U+03B8 GREEK SMALL LETTER THETA does not fit in this literal's type; write U'...' for a char32_t, or a string [-Wcharacter-too-large]}}
  *x = 'θ';
}
