// An editor may save é as e and a combining accent; both must be one name.
extern "C" __global__ void k(float* x) {
  float é = 1;
  // expected-warning@+1:8 {{'é' is written with U+0301 COMBINING ACUTE ACCENT, which is not Normalization Form C; it is read as the composed name [-Wnon-nfc]}}
  *x = é;
}
