// A toy star by smoothed-particle hydrodynamics: a gas in one dimension, held by a linear force.
//
//   ρᵢ = Σⱼ m W(xᵢ − xⱼ)        P = κρ²
//   ∂vᵢ/∂t = −Σⱼ m (Pᵢ/ρᵢ² + Pⱼ/ρⱼ²) ∇W(xᵢ − xⱼ) − λxᵢ − νvᵢ
//
// Damped by ν, it comes to rest at ρ(x) = λ (R² − x²) / 4κ, where R³ = 3κM/λ.
#pragma once

#include <cmath>
#include <vector>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

constexpr double π = 3.141592653589793;
constexpr int N = 64;        // Particles.
constexpr double M = 1;      // Their total mass.
constexpr double m = M / N;  // The mass of one.
constexpr double h = 0.06;   // The smoothing length.
constexpr double κ = 0.25;
constexpr double λ = 1;
constexpr double ν = 2;
constexpr double Δt = 0.02;
constexpr int steps = 500;

struct Particle {
  double x, v, ρ;
};

ANYWHERE inline double W(double Δx) { return std::exp(-Δx * Δx / (h * h)) / (h * std::sqrt(π)); }
ANYWHERE inline double ∇W(double Δx) { return -2 * Δx / (h * h) * W(Δx); }
ANYWHERE inline double P(double ρ) { return κ * ρ * ρ; }

ANYWHERE inline double Σρ(const Particle* star, int i) {
  double ρ = 0;
  for (int j = 0; j < N; ++j) ρ += m * W(star[i].x - star[j].x);
  return ρ;
}

ANYWHERE inline double ∂ₜv(const Particle* star, int i) {
  const auto [xᵢ, vᵢ, ρᵢ] = star[i];
  double Σ = 0;
  for (int j = 0; j < N; ++j) {
    const double xⱼ = star[j].x, ρⱼ = star[j].ρ;
    Σ += m * (P(ρᵢ) / (ρᵢ * ρᵢ) + P(ρⱼ) / (ρⱼ * ρⱼ)) * ∇W(xᵢ - xⱼ);
  }
  return -Σ - λ * xᵢ - ν * vᵢ;
}

enum class GpuRun { done, no_device, failed };

/// Advances the star by all the steps.
GpuRun ΣΔt_on_gpu(std::vector<Particle>& star);
