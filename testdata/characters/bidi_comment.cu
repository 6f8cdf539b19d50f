// An override that is never closed shows the rest of the line in another order.
extern "C" __global__ void k(float* x) {
  // expected-warning@+1:14 {{U+202E RIGHT-TO-LEFT OVERRIDE is never closed, so editors may show what follows in another order [-Wunpaired-bidi]}}
  *x = 1; /* ‮ */
}
