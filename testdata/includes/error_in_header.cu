// An error in a header is reported under the user's name for it.
// expected-error@faulty.cuh:2:57 {{identifier "два" is undefined}}
#include "faulty.cuh"
