// After #line, the compiler names a file and a line that do not exist.
#line 100 "模型.py"
extern "C" __global__ void k(float* x) {
  // expected-error@+1:8 {{identifier "скорость" is undefined}}
  *x = скорость;
}
