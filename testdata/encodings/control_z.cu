// DOS editors end a file with Ctrl-Z.
// expected-ptx {{st.global}}
extern "C" __global__ void k(float* x) {
  *x = 1;
}
