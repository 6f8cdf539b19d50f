// Before 12.4, __has_include does not see a header that is given from memory.
// expected-no-diagnostics
#if !__has_include("物理.cuh")
#error not found
#endif
