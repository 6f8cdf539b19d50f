// Up to 12.4, NVRTC loses a member whose escaped name a local variable has had since.
// expected-no-diagnostics
struct Path {
  float \u03b8max;
};
__device__ float limit() {
  float \u03b8max = 1;
  return \u03b8max;
}
__global__ void k(Path* path) { path->\u03b8max = limit(); }
