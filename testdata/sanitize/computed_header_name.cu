// A header's name that comes from a macro is escaped like any literal, and then names no file.
// verify-command: sanitize
#define HEADER "物理.cuh"
#include HEADER  // expected-warning@:10 {{a macro gives the name '物理.cuh'}}
