// NVRTC points at the macro's name, not at the argument that is at fault.
#define SQUARE(v) ((v) * (v))
extern "C" __global__ void k(float* x) {
  // expected-error@+1:19 {{identifier "скорость" is undefined}}
  *x = SQUARE(1 + скорость);
}
