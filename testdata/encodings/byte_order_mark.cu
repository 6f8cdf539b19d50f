// Visual Studio starts a file with a byte-order mark, which NVRTC refuses.
// expected-ptx {{st.global}}
extern "C" __global__ void k(float* x) {
  *x = 1;
}
