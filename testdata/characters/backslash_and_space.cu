// A backslash and a space continue a comment for nvcc and Clang, but not for NVRTC.
// expected-ptx 0 {{st.global}}
extern "C" __global__ void k(float* x) {
  // expected-warning@+1:23 {{this backslash continues the comment on the next line, although spaces follow it [-Wbackslash-space]}}
  (void)x;  // C:\data\ 
  *x = 1;
}
