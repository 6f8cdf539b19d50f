// Each construct whose host side nvcc ties to the device's by name.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <typeinfo>

#include "field.h"

__constant__ float π[2];
__managed__ int μ = 5;
__device__ int δ = 7;

#ifdef __CUDACC_RDC__
extern __device__ int γ;
__device__ int ∂f(int);
#else
#include "apart.cu"
#endif

namespace {
__device__ int κ = 11;
__global__ void 内部(int* 结果) { *结果 = κ + δ + γ + ∂f(2); }
}  // namespace

namespace 物理 {
template <class T, int Ν>
__global__ void θstep(int* 结果, T 值) {
  assert(值.代码 > 0);
  *结果 = 值.代码 * Ν + int(π[1]) + μ++;
}
}  // namespace 物理

extern "C" __global__ void ∇step(int* 结果) { *结果 = sizeof(__func__) - sizeof("∇step") + 13; }

template <class F>
__global__ void 应用(int* 结果, F φ) {
  *结果 = φ();
}

template <class T>
__global__ void 名(char* 文) {
  const char* 全 = __PRETTY_FUNCTION__;
  for (int i = 0; i == 0 || 全[i - 1]; ++i) 文[i] = 全[i];
}

void 失败() {
  Σ += 3;
  throw Ω{int(sizeof(__func__) - sizeof("失败")) + 2};
}

const char* 名字() { return typeid(Ω).name(); }

void Δrun() {
  int* 结果 = nullptr;
  char* 文 = nullptr;
  if (cudaMallocManaged(&结果, 4 * sizeof(int)) != cudaSuccess) std::exit(1);
  cudaMallocManaged(&文, 256);
  const float τ[] = {1, 20};
  const int ε = 100;
  cudaMemcpyToSymbol(π, τ, sizeof τ);
  cudaMemcpyToSymbol(δ, &ε, sizeof ε);
  μ += 300;
  内部<<<1, 1>>>(结果);
  物理::θstep<Ω, 1000><<<1, 1>>>(结果 + 1, Ω{4});
  ∇step<<<1, 1>>>(结果 + 2);
  应用<<<1, 1>>>(结果 + 3, [=] __device__ { return ε + μ; });
  名<Ω><<<1, 1>>>(文);
  const cudaError_t 状态 = cudaDeviceSynchronize();
  std::printf("status %d %d: %d %d %d %d, managed %d, name %d\n", 状态, cudaGetLastError(), 结果[0], 结果[1], 结果[2],
              结果[3], μ, !std::strcmp(文, "void 名(char *) [with T = Ω]"));
}
