// A compiler's warning has the user's spelling too.
extern "C" __global__ void k(float* x) {
  // expected-warning@+1:9 {{variable "Δθ" was declared but never referenced}}
  float Δθ;
  *x = 1;
}
