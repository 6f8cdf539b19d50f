// A web page leaves a zero-width space in the code.
extern "C" __global__ void k(float* x) {
  // expected-error@+1:7 {{U+200B ZERO WIDTH SPACE is invisible, and not allowed in code [-Winvisible-character]}}
  *x =​ 1;
}
