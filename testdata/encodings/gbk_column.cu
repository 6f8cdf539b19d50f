// A column counts bytes of UTF-8, whatever the file is in.
// verify-flags: --input-charset=gbk
extern "C" __global__ void k(float* x) {
  // expected-error@+1:35 {{identifier "速率值" is undefined}}
  float 密度 = 1; *x = 密度 + 速率值;
}
