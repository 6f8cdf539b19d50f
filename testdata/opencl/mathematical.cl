// OpenCL C has no ∂ or ∇ in names, and NVIDIA's refuses a kernel whose name is not ASCII.
// expected-no-diagnostics
kernel void θstep(global float* ρ, float ∂t) { *ρ *= ∂t; }
