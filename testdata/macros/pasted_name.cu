// A name that ## makes must be the one that is written whole elsewhere.
// expected-no-diagnostics
#define JOIN(a, b) a##b
extern "C" __global__ void k(float* x) {
  float Δθ = 1;
  *x = JOIN(Δ, θ);
}
