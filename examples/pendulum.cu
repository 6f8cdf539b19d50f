// One step of n pendulums: dω/dt = −(g/ℓ)·sin θ.
__constant__ float ℓ;

extern "C" __global__ void θstep(float* θ, float* ω, float Δt, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  ω[i] -= Δt * 9.81f / ℓ * sinf(θ[i]);
  θ[i] += Δt * ω[i];
}
