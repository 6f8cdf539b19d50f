// A raw string of several lines becomes an ordinary one, and no line may move.
// verify-flags: -std=c++11
__device__ char text[] = R"(θ
密
)";
extern "C" __global__ void k(float* x) {
  // expected-error@+1:8 {{identifier "скорость" is undefined}}
  *x = скорость;
}
