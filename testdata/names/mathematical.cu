// C++23 alone has no ∂, ∇, ∞, subscripts or superscripts in names, and nvcc refuses them.
// expected-no-diagnostics
extern "C" __global__ void k(float* x) {
  float ∂x = x[0], ∇W = x[1], x² = ∂x * ∂x, x₁ = 2, 𝑥 = 3, v∞ = 4;
  *x = ∇W + x² + x₁ + 𝑥 + v∞;
}
