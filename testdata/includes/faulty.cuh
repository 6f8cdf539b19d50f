// A header with a fault.
__device__ inline float half_of(float ρ) { return ρ / два; }
