// A header that is found but cannot be used must not pass for a missing one.
// verify-flags: --max-file-size=512
// expected-error@+1:10 {{too_large.cuh' is larger than 512 bytes; raise the limit with --max-file-size [-Wunreadable-header]}}
#include "too_large.cuh"
