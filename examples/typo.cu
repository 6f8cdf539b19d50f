__global__ void decay(float* ρ, float Δt, float τ_m) {
  ρ[threadIdx.x] *= expf(-Δt / τ_n);
}
