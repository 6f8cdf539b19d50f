// NVRTC points past the end of the line for a header that is not there.
// expected-error@+1:10 {{cannot open source file "нет.cuh"}}
#include "нет.cuh"
