// ρ beside p is everyday physics, and must not warn.
// expected-no-diagnostics
extern "C" __global__ void k(float* x) {
  float ρ = x[0], p = x[1], Θ = 1, θ = 2;
  *x = ρ * p + Θ * θ;
}
