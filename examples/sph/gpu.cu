#include <cstdio>

#include "star.h"

__global__ void update_ρ(Particle* star) { star[threadIdx.x].ρ = Σρ(star, threadIdx.x); }

__global__ void advance_Δt(Particle* star) {
  const int i = threadIdx.x;
  const double Δv = Δt * ∂ₜv(star, i);
  __syncthreads();  // No particle moves until every force is known.
  star[i].v += Δv;
  star[i].x += Δt * star[i].v;
}

GpuRun ΣΔt_on_gpu(std::vector<Particle>& star) {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return GpuRun::no_device;
  const size_t bytes = N * sizeof(Particle);
  Particle* on_device = nullptr;
  cudaMalloc(&on_device, bytes);
  cudaMemcpy(on_device, star.data(), bytes, cudaMemcpyHostToDevice);
  for (int step = 0; step < steps; ++step) {
    update_ρ<<<1, N>>>(on_device);
    advance_Δt<<<1, N>>>(on_device);
  }
  cudaMemcpy(star.data(), on_device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  return error == cudaSuccess ? GpuRun::done : GpuRun::failed;
}
