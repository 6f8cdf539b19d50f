// Up to 12.4, NVRTC loses a member whose escaped name a local variable had before it.
// expected-no-diagnostics
__device__ float first() {
  float \u03b8max = 1;
  return \u03b8max;
}
struct Path {
  float \u03b8max;
};
__global__ void k(Path* path) { path->\u03b8max = first(); }
