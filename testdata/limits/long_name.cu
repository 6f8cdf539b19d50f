// Mangling makes a name up to three times as long.
// verify-flags: --max-identifier-length=16
extern "C" __global__ void k(float* x) {
  // expected-error@+1:9 {{this name is longer than 16 bytes; raise the limit with --max-identifier-length [-Widentifier-length]}}
  float скоростьсвета = 1;
}
