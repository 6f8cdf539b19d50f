// NVRTC refuses a file with a host function, so nvcc checks it; its caret is in the preprocessed line.
__global__ void θstep(float* ρ) { *ρ = 1; }
void launch(float* ρ) {
  // expected-error@+1:20 {{"скорость" is undefined}}
  θstep<<<1, 1>>>(скорость);
}
