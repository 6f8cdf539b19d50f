// A variation selector is a valid part of a name, and nobody can see it.
extern "C" __global__ void k(float* x) {
  // expected-warning@+2:10 {{U+FE00 VARIATION SELECTOR-1 cannot be seen, yet it is part of this name [-Winvisible-in-name]}}
  float θ︀ = 1;  // glyphcc-ignore(invisible-in-name)
  *x = θ︀;
}
