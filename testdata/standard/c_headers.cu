// The C headers give the host's types and macros, in a dialect that libcu++ refuses.
// verify-flags: -std=c++11
// expected-no-diagnostics
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

template <class A, class B>
struct Same;
template <class A>
struct Same<A, A> {};
#define TYPE_IS(expression, type) static_assert(sizeof(Same<decltype(expression), type>), #expression)

TYPE_IS(int64_t(), long);
TYPE_IS(std::uintptr_t(), unsigned long);
TYPE_IS(int_fast16_t(), long);
TYPE_IS(LONG_MAX, long);
TYPE_IS(ULLONG_MAX, unsigned long long);
TYPE_IS(UINT64_C(1), uint64_t);
TYPE_IS(UINT8_MAX, int);
TYPE_IS(HUGE_VAL, double);
TYPE_IS(NAN, float);

#if INT64_C(1) << 40 > INT64_MAX || SIZE_MAX != UINT64_MAX || CHAR_MIN != -128
#error "the limits must work in #if"
#endif

struct Particle {
  char kind;
  float position[3];
};
static_assert(offsetof(Particle, position[1]) == 8, "");
static_assert(INFINITY > FLT_MAX && 1 + DBL_EPSILON > 1 && M_PI == 3.141592653589793, "");
__constant__ float bounds[] = {-INFINITY, NAN};

__global__ void report(uint64_t* count, uint size) {
  std::memset(count, 0, size);
  std::printf("%" PRIu64 " %f\n", *count, bounds[size]);
}

#define NDEBUG
#include <cassert>
__global__ void unchecked() { assert(undeclared); }
