// A leaky integrate-and-fire neuron with adaptation, one to a thread.
//   τ_m ∂V/∂t = R (I − w) − ΔV,   τ_adapt ∂w/∂t = α ΔV − w

constexpr float τ_m = 20.0f, τ_adapt = 144.0f;  // ms
constexpr float E_L = -70.6f, θ_spike = -50.4f;  // mV
constexpr float R = 0.033f, α = 4.0f, β = 80.5f;

__global__ void Δstep(float* V, float* w, const float* I, float Δt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float ΔV = V[i] - E_L;
  const float ∂w = (α * ΔV - w[i]) / τ_adapt;
  const float ∂V = (R * (I[i] - w[i]) - ΔV) / τ_n;

  V[i] += Δt * ∂V;
  w[i] += Δt * ∂w;
  if (V[i] > θ_spike) {
    V[i] = E_L;
    w[i] += β;
  }
}
