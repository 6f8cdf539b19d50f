// Device code that another unit links with, under -rdc.
__device__ int γ = 2000;
__device__ int ∂f(int ξ) { return ξ * 10000; }
