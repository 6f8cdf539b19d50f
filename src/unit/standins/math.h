// The host's math macros and overloads, over NVRTC's built-in functions. Needs nothing of libcu++.
#pragma once

#include <limits.h>

typedef float float_t;
typedef double double_t;

// NVRTC has no __builtin_inff or __builtin_nanf, and would emit a named constant into every module.
#if __cplusplus >= 201103L && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204
#define __GLYPHCC_INFINITY (__builtin_bit_cast(float, 0x7f800000))
#define __GLYPHCC_NAN (__builtin_bit_cast(float, 0x7fc00000))
#elif __cplusplus >= 201103L
// In a constant expression, 0 / 0 is a negative NaN.
#define __GLYPHCC_INFINITY (1.0f / 0.0f)
#define __GLYPHCC_NAN (-(0.0f / 0.0f))
#else
#define __GLYPHCC_INFINITY (::__int_as_float(0x7f800000))
#define __GLYPHCC_NAN (::__int_as_float(0x7fc00000))
#endif

#undef INFINITY
#define INFINITY __GLYPHCC_INFINITY
#undef NAN
#define NAN __GLYPHCC_NAN
#define HUGE_VALF INFINITY
#define HUGE_VAL (static_cast<double>(INFINITY))
#define HUGE_VALL (static_cast<long double>(INFINITY))
#define MAXFLOAT 3.40282347e+38F

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
// Device functions set neither errno nor exception flags.
#define math_errhandling 0

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define M_Ef 2.71828182845904523536f
#define M_LOG2Ef 1.44269504088896340736f
#define M_LOG10Ef 0.43429448190325182765f
#define M_LN2f 0.69314718055994530942f
#define M_LN10f 2.30258509299404568402f
#define M_PIf 3.14159265358979323846f
#define M_PI_2f 1.57079632679489661923f
#define M_PI_4f 0.78539816339744830962f
#define M_1_PIf 0.31830988618379067154f
#define M_2_PIf 0.63661977236758134308f
#define M_2_SQRTPIf 1.12837916709551257390f
#define M_SQRT2f 1.41421356237309504880f
#define M_SQRT1_2f 0.70710678118654752440f

#include <glyphcc_math.h>

namespace std {
using ::abs; using ::double_t; using ::float_t; using ::powf; using ::acos; using ::acosf; using ::acosh;
using ::acoshf; using ::asin; using ::asinf; using ::asinh; using ::asinhf; using ::atan; using ::atanf;
using ::atan2; using ::atan2f; using ::atanh; using ::atanhf; using ::cbrt; using ::cbrtf; using ::ceil;
using ::ceilf; using ::copysign; using ::copysignf; using ::cos; using ::cosf; using ::cosh; using ::coshf;
using ::erf; using ::erff; using ::erfc; using ::erfcf; using ::exp; using ::expf; using ::exp2;
using ::exp2f; using ::expm1; using ::expm1f; using ::fabs; using ::fabsf; using ::fdim; using ::fdimf;
using ::floor; using ::floorf; using ::fma; using ::fmaf; using ::fmax; using ::fmaxf; using ::fmin;
using ::fminf; using ::fmod; using ::fmodf; using ::frexp; using ::frexpf; using ::hypot; using ::hypotf;
using ::ilogb; using ::ilogbf; using ::ldexp; using ::ldexpf; using ::lgamma; using ::lgammaf; using ::llrint;
using ::llrintf; using ::llround; using ::llroundf; using ::log; using ::logf; using ::log10; using ::log10f;
using ::log1p; using ::log1pf; using ::log2; using ::log2f; using ::logb; using ::logbf; using ::lrint;
using ::lrintf; using ::lround; using ::lroundf; using ::modf; using ::modff; using ::nan; using ::nanf;
using ::nearbyint; using ::nearbyintf; using ::nextafter; using ::nextafterf; using ::remainder;
using ::remainderf; using ::remquo; using ::remquof; using ::rint; using ::rintf; using ::round;
using ::roundf; using ::scalbln; using ::scalblnf; using ::scalbn; using ::scalbnf; using ::sin; using ::sinf;
using ::sinh; using ::sinhf; using ::sqrt; using ::sqrtf; using ::tan; using ::tanf; using ::tanh;
using ::tanhf; using ::tgamma; using ::tgammaf; using ::trunc; using ::truncf;

// Not the built-ins, whose pow(float, int) is a float and whose predicates return int.
using __glyphcc::fpclassify; using __glyphcc::isfinite; using __glyphcc::isgreater;
using __glyphcc::isgreaterequal; using __glyphcc::isinf; using __glyphcc::isless;
using __glyphcc::islessequal; using __glyphcc::islessgreater; using __glyphcc::isnan;
using __glyphcc::isnormal; using __glyphcc::isunordered; using __glyphcc::pow; using __glyphcc::signbit;
}
