// <cuda.h> declares host functions, and <cuda_pipeline.h> a uint64_t that is not the host's.
// verify-flags: -arch=compute_80
// verify-requires: nvrtc >= 12.4
// expected-no-diagnostics
#include <cuda.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

static_assert(CUDA_VERSION >= 12000 && sizeof(CUtensorMap) == 128);

__global__ void stage(unsigned long* data) {
  __shared__ uint64_t barrier, staged;
  __mbarrier_init(&barrier, blockDim.x);
  uint64_t* source = data;
  __pipeline_memcpy_async(&staged, source, sizeof staged);
  __pipeline_commit();
}
