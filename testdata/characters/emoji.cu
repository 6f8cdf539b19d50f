// An emoji is neither a name nor an operator.
extern "C" __global__ void k(float* x) {
  // expected-error@+1:9 {{U+1F525 FIRE is not allowed in a name, and is not an operator [-Wstray-character]}}
  float 🔥 = 1;
}
