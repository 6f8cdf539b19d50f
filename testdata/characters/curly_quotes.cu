// A word processor curls both quotes, which is one fault and not three.
extern "C" __global__ void k(float* x) {
  // expected-error@+1:10 {{U+201C LEFT DOUBLE QUOTATION MARK does not open a literal; did you mean '"'? [-Wlookalike-character]}}
  printf(“done”);
}
