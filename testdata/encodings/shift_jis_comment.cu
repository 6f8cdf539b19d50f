// In Shift-JIS this comment ends in byte 0x5C, which silently swallows the next line.
// verify-flags: --input-charset=cp932
// expected-ptx {{st.global}}
extern "C" __global__ void k(float* x) {
  // ê´î\
  *x = 1;
}
