// NVRTC takes no UTF-8 in a name, so a kernel is known to the linker by its ASCII spelling.
// expected-ptx {{.entry _u03B8step(}}
extern "C" __global__ void θstep(float* ρ, float Δt) { *ρ *= Δt; }
