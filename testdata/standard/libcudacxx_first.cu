// libcu++ has declared the integers and their macros before any standard header is read.
// verify-flags: -DCCCL_DISABLE_NVFP8_SUPPORT
// verify-requires: nvrtc >= 12.4
// expected-no-diagnostics
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
// The standard headers come second.
#include <cfloat>
#include <climits>
#include <cmath>
#include <limits>
#include <type_traits>

static_assert(std::is_same_v<std::int64_t, cuda::std::int64_t>);
static_assert(std::is_same_v<decltype(LONG_MAX), long>);
static_assert(std::numeric_limits<float>::max() == FLT_MAX);
static_assert(offsetof(float2, y) == 4);
