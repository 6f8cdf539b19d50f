// A header with a name and names that are not ASCII.
#pragma once
__device__ inline float 密度(float m) { return m / 2; }
