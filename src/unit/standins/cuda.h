// What kernels use of the driver API. The toolkit's own file declares host functions, which NVRTC refuses.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef unsigned long long CUdeviceptr;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;

#if __CUDACC_VER_MAJOR__ >= 12
#define CU_TENSOR_MAP_NUM_QWORDS 16
typedef struct __align__(__CUDACC_VER_MAJOR__ >= 13 ? 128 : 64) CUtensorMap_st {
  cuuint64_t opaque[CU_TENSOR_MAP_NUM_QWORDS];
} CUtensorMap;
#endif
