// Bytes for plain structs, between processes of one build and for the cache; not a stored format.
//
// Fields are found by structured bindings, not listed by hand, so that a field added to a request
// cannot be forgotten in the cache key. Every string and vector carries its length.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <glyphcc/result.h>

#include "base/ordinal.h"

namespace glyphcc::wire {

/// Takes bytes from the front of `rest`. Once there have been too few, it gives no more.
struct Cursor {
  std::string_view rest;
  bool intact = true;

  std::string_view take(uint64_t size) {
    intact = intact && size <= rest.size();
    const std::string_view taken = rest.substr(0, intact ? size : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }
};

namespace detail {

struct Any {
  template <class T>
  operator T() const;
};

template <class T, class... Fields>
constexpr size_t field_count() {
  if constexpr (requires { T{Fields{}..., Any{}}; }) {
    return field_count<T, Fields..., Any>();
  } else {
    return sizeof...(Fields);
  }
}

template <class T, class Visit>
void each_field(T& value, Visit& visit) {
  constexpr size_t count = field_count<std::remove_const_t<T>>();
  static_assert(count >= 1 && count <= 21);
  const auto all = [&](auto&... fields) { (visit(fields), ...); };
#define GLYPHCC_FIELDS(n, ...)   \
  if constexpr (count == (n)) {  \
    auto& [__VA_ARGS__] = value; \
    all(__VA_ARGS__);            \
  }
  GLYPHCC_FIELDS(1, a)
  GLYPHCC_FIELDS(2, a, b)
  GLYPHCC_FIELDS(3, a, b, c)
  GLYPHCC_FIELDS(4, a, b, c, d)
  GLYPHCC_FIELDS(5, a, b, c, d, e)
  GLYPHCC_FIELDS(6, a, b, c, d, e, f)
  GLYPHCC_FIELDS(7, a, b, c, d, e, f, g)
  GLYPHCC_FIELDS(8, a, b, c, d, e, f, g, h)
  GLYPHCC_FIELDS(9, a, b, c, d, e, f, g, h, i)
  GLYPHCC_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  GLYPHCC_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  GLYPHCC_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  GLYPHCC_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  GLYPHCC_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  GLYPHCC_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  GLYPHCC_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  GLYPHCC_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  GLYPHCC_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  GLYPHCC_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  GLYPHCC_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  GLYPHCC_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
#undef GLYPHCC_FIELDS
}

struct Writer {
  std::string bytes;

  template <class T>
  void operator()(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      each_field(value, *this);
    }
  }
  void operator()(const std::string& text) {
    (*this)(uint64_t{text.size()});
    bytes += text;
  }
  template <class T>
  void operator()(const std::vector<T>& items) {
    (*this)(uint64_t{items.size()});
    for (const T& item : items) (*this)(item);
  }
  template <class T>
  void operator()(const std::optional<T>& item) {
    (*this)(uint8_t{item.has_value()});
    if (item) (*this)(*item);
  }
  template <class T>
  void operator()(const Result<T>& result) {
    (*this)(result ? std::optional<Error>() : result.error());
    if (result) (*this)(*result);
  }
  template <class Tag>
  void operator()(const Ordinal<Tag>& ordinal) {
    (*this)(ordinal.value());
  }
  template <class Index, class Container>
  void operator()(const IndexedBy<Index, Container>& items) {
    (*this)(static_cast<const Container&>(items));
  }
};

struct Reader : Cursor {
  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const std::string_view taken = take(sizeof value);
      if (intact) std::memcpy(&value, taken.data(), taken.size());
    } else {
      each_field(value, *this);
    }
  }
  void operator()(std::string& text) {
    uint64_t size = 0;
    (*this)(size);
    text = take(size);
  }
  template <class T>
  void operator()(std::vector<T>& items) {
    uint64_t size = 0;
    (*this)(size);
    items.clear();
    while (intact && items.size() < size) (*this)(items.emplace_back());
  }
  template <class T>
  void operator()(std::optional<T>& item) {
    uint8_t present = 0;
    (*this)(present);
    item.reset();
    if (present != 0) (*this)(item.emplace());
  }
  template <class T>
  void operator()(Result<T>& result) {
    std::optional<Error> error;
    (*this)(error);
    result = error ? Result<T>(std::move(*error)) : T();
    if (result) (*this)(*result);
  }
  template <class Tag>
  void operator()(Ordinal<Tag>& ordinal) {
    uint32_t value = 0;
    (*this)(value);
    ordinal = Ordinal<Tag>(value);
  }
  template <class Index, class Container>
  void operator()(IndexedBy<Index, Container>& items) {
    (*this)(static_cast<Container&>(items));
  }
};

}  // namespace detail

/// `T` is built of scalars, ordinals, strings, vectors, optionals, results and aggregates of those.
template <class T>
std::string encode(const T& value) {
  detail::Writer writer;
  writer(value);
  return std::move(writer.bytes);
}

/// Nothing, if `bytes` are too few or too many.
template <class T>
std::optional<T> decode(std::string_view bytes) {
  detail::Reader reader{{bytes}};
  T value{};
  reader(value);
  if (!reader.intact || !reader.rest.empty()) return std::nullopt;
  return value;
}

}  // namespace glyphcc::wire
