// Byte 0xFF silently ends the file for NVRTC, even in a comment.
// expected-ptx {{st.global}}
// L'Haÿ-les-Roses
extern "C" __global__ void k(float* x) {
  *x = 1;
}
