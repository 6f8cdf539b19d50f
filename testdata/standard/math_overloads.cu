// NVRTC alone finds sqrt(int) ambiguous, and gives pow(float, int) and isnan other types than the host.
// verify-flags: -std=c++11
// expected-no-diagnostics
#include <cmath>

template <class A, class B>
struct Same;
template <class A>
struct Same<A, A> {};
#define TYPE_IS(expression, type) static_assert(sizeof(Same<decltype(expression), type>), #expression)

TYPE_IS(std::sqrt(2), double);
TYPE_IS(std::sqrt(2.0f), float);
TYPE_IS(std::pow(2.0f, 2), double);
TYPE_IS(std::pow(2.0f, 2.0f), float);
TYPE_IS(std::fmax(1.0f, 0), double);
TYPE_IS(std::fma(1.0f, 1.0f, 1), double);
TYPE_IS(std::abs(-1L), long);
TYPE_IS(std::abs(-1.0f), float);
TYPE_IS(std::isnan(1.0f), bool);
TYPE_IS(std::lround(1), long);

using namespace std;

__global__ void unqualified(float* x, int n) {
  int exponent;
  x[0] = sqrt(n) + sqrt(x[1]) + pow(n, n) + pow(x[1], 0.5) + pow(x[1], x[2]) + abs(n) + frexp(n, &exponent);
  x[1] = isnan(x[2]) + isnan(n) + isnormal(x[2]) + isless(x[2], n) + (fpclassify(x[2]) == FP_ZERO);
}
