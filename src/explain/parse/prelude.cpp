// The declarations that stand in for CUDA's and OpenCL's headers in Clang's quick parse.
#include "explain/parse/prelude.h"

#include "base/strings.h"

namespace glyphcc {

std::string prelude(Language language) {
  const bool opencl = language == Language::opencl;
  std::string text = "typedef unsigned long size_t;\n#define __attribute__(...)\n";
  const auto each = [&](std::string_view names, std::string_view pattern) {
    for (const std::string_view name : split(names, ' ')) text += replace_all(pattern, "@", name) + '\n';
  };
  const std::string_view blank = "#undef @\n#define @";
  each(
      "sqrt rsqrt cbrt exp exp2 log log2 log10 pow sin cos tan asin acos atan atan2 sinh cosh tanh erf fabs "
      "fmin fmax fmod fma floor ceil round hypot",
      opencl ? "float @(...);" : "double @(...); template <class T> T @(T, ...); float @f(...);");
  each("min max abs printf", "int @(...);");
  const std::string_view scalars = "char uchar short ushort int uint long ulong float double";
  if (opencl) {
    each(
        "kernel __kernel global __global local __local constant __constant __private restrict read_only "
        "write_only",
        blank);
    each("uchar ushort uint ulong", "typedef unsigned @;");
    for (const std::string_view width : split("2 3 4 8 16", ' '))
      each(scalars, concat("struct @", width, " { float x, y, z, w; };"));
    each("get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups barrier",
         "size_t @(...);");
    each(
        "native_sin native_cos native_exp native_log native_sqrt native_rsqrt native_divide native_recip "
        "native_powr mad "
        "clamp mix dot cross length distance normalize select convert_float convert_int atomic_add "
        "atomic_inc atomic_min "
        "atomic_max atomic_xchg atomic_cmpxchg read_imagef write_imagef vload4 vstore4 mem_fence",
        "float @(...);");
    return text;
  }
  each(
      "__device__ __host__ __global__ __shared__ __constant__ __managed__ __forceinline__ __noinline__ "
      "__grid_constant__",
      blank);
  each("__launch_bounds__ __align__ __cluster_dims__", "#undef @\n#define @(...)");
  for (const std::string_view name : split(scalars, ' ')) {
    const std::string type = name.starts_with('u') ? concat("unsigned ", name.substr(1)) : std::string(name);
    each(name, concat("struct @2 { ", type, " x, y; }; struct @3 { ", type, " x, y, z; }; struct @4 { ", type,
                      " x, y, z, w; }; @2 make_@2(...); @3 make_@3(...); @4 make_@4(...);"));
  }
  each("cudaError_t cudaStream_t cudaEvent_t cudaMemcpyKind cudaTextureObject_t", "typedef int @;");
  each("cudaSuccess cudaMemcpyHostToDevice cudaMemcpyDeviceToHost cudaMemcpyDeviceToDevice",
       "const int @ = 0;");
  text += "struct dim3 { unsigned x, y, z; dim3(...); };\n";
  each("threadIdx blockIdx blockDim gridDim", "extern const uint3 @;");
  each(
      "__syncthreads __syncwarp __threadfence __shfl_sync __shfl_down_sync __shfl_up_sync __shfl_xor_sync "
      "__ballot_sync __ldg __assertfail atomicAdd atomicSub atomicMax atomicMin atomicCAS atomicExch memcpy "
      "memset",
      "int @(...);");
  // These take anything too, but give the type that Clang's notes should name.
  each("min max abs", "template <class T> T @(T, ...);");
  each("__shfl_sync __shfl_down_sync __shfl_up_sync __shfl_xor_sync",
       "template <class T> T @(unsigned, T, ...);");
  each("__ldg atomicAdd atomicSub atomicMax atomicMin atomicCAS atomicExch",
       "template <class T> T @(const T*, ...);");
  return text + "extern const int warpSize;\n";
}

}  // namespace glyphcc
