// A file that includes itself with no guard would run to the depth limit.
// expected-error@+1:10 {{endless_include.cu' includes itself without end, past any --max-include-depth; add '#pragma once' or an include guard [-Winclude-depth]}}
#include "endless_include.cu"
