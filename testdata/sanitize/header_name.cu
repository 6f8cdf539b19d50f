// One file alone cannot be made ASCII if a header's name is not.
// verify-command: sanitize
// expected-warning@+1:10 {{a header's name cannot be escaped, so this one stays as it is; sanitize the folder that holds the header, or rename it [-Wnon-ascii-include]}}
#include "物理.cuh"
