// Lets the star settle, on the GPU or with --cpu on the host, and compares it with the exact solution.
#include <cstdio>
#include <string_view>

#include "star.h"

#define SHOW(quantity) std::printf("%s = %.4f\n", #quantity, quantity)

namespace {

void ΣΔt_on_cpu(std::vector<Particle>& star) {
  std::vector<double> Δv(N);
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < N; ++i) star[i].ρ = Σρ(star.data(), i);
    for (int i = 0; i < N; ++i) Δv[i] = Δt * ∂ₜv(star.data(), i);
    for (int i = 0; i < N; ++i) {
      star[i].v += Δv[i];
      star[i].x += Δt * star[i].v;
    }
  }
}

}  // namespace

int main(int count, char** words) {
  std::vector<Particle> star(N);
  for (int i = 0; i < N; ++i) star[i] = {(i + 0.5) / N - 0.5, 0, 0};

  if (count > 1 && std::string_view(words[1]) == "--cpu") {
    ΣΔt_on_cpu(star);
  } else if (const GpuRun run = ΣΔt_on_gpu(star); run == GpuRun::no_device) {
    std::puts("There is no CUDA device; try --cpu.");
    return 77;
  } else if (run == GpuRun::failed) {
    return 1;
  }

  const double R = std::cbrt(3 * κ * M / λ);
  const double R² = R * R;
  const double ρ₀ = λ * R² / (4 * κ);
  double Σδ² = 0;
  for (const auto& [x, v, ρ] : star) {
    const double δ = ρ / ρ₀ - (1 - x * x / R²);
    Σδ² += δ * δ;
  }
  const double ε = std::sqrt(Σδ² / N);
  SHOW(ρ₀);
  SHOW(ε);
  return ε < 0.02 ? 0 : 1;
}
