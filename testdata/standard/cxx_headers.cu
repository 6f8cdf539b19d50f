// std and cuda::std are one library, even under `using namespace std` and beside NVRTC's own std::move.
// verify-requires: nvrtc >= 12.4
// expected-no-diagnostics
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cuda/std/tuple>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

static_assert(std::is_same_v<cuda::std::int64_t, long>);
static_assert(std::is_same_v<std::tuple<int>, cuda::std::tuple<int>>);
static_assert(std::numeric_limits<std::int64_t>::max() == INT64_MAX);
static_assert(std::tuple_size_v<const std::array<int, 3>> == 3);
static_assert(std::to_integer<int>(std::byte{1} << 2) == 4);

struct Fixed {
  int bits;
  template <std::size_t>
  __device__ int get() const {
    return bits;
  }
};
template <>
struct std::numeric_limits<Fixed> {
  static constexpr int digits = 16;
};
template <>
struct std::tuple_size<Fixed> : std::integral_constant<std::size_t, 1> {};
template <std::size_t I>
struct std::tuple_element<I, Fixed> {
  using type = int;
};
static_assert(std::numeric_limits<const Fixed>::digits == 16);

using namespace std;

__global__ void mixed(float* x) {
  array values{x[0], x[1], x[2]};
  auto moved = move(values);
  std::move(values.begin(), values.end(), moved.begin());
  const auto [low, high] = minmax(x[0], x[1]);
  const auto [count, scale] = make_tuple(1, 2.0f);
  const auto [u, v] = make_float2(low, high);
  const auto [bits] = Fixed{count};
  optional<float> sum = accumulate(begin(moved), end(moved), 0.0f, plus<>());
  complex<float> z(u, v);
  z = std::sqrt(z) + exp(z) + std::pow(z, scale);
  *x = std::abs(z) + abs(z) + sqrt(bits) + std::sqrt(*sum) + min(u, v) + std::max({u, v, INFINITY});
}
