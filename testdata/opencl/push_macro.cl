// The name in push_macro is inside a string, and is a name all the same.
// expected-no-diagnostics
#define ω 1
#pragma push_macro("ω")
#undef ω
#pragma pop_macro("ω")
kernel void k(global int* x) { *x = ω; }
