// Numbers that say where something is, as types that cannot be mixed with each other or with integers.
#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace glyphcc {

/// A place in a sequence, counted from 0. `Tag` names the kind of sequence, and need not be defined.
///
/// It works like a pointer: adding a count gives another place, and two places differ by a count.
template <class Tag>
class Ordinal {
 public:
  constexpr Ordinal() = default;
  constexpr explicit Ordinal(std::integral auto value) : value_(static_cast<uint32_t>(value)) {}

  /// A place that comes after every real one.
  static constexpr Ordinal max() { return Ordinal(UINT32_MAX); }

  /// The number of places before this one.
  [[nodiscard]] constexpr uint32_t value() const { return value_; }

  constexpr Ordinal operator+(std::integral auto count) const { return Ordinal(value_ + count); }
  constexpr Ordinal operator-(std::integral auto count) const { return Ordinal(value_ - count); }
  constexpr uint32_t operator-(Ordinal earlier) const { return value_ - earlier.value_; }
  constexpr Ordinal& operator+=(std::integral auto count) { return *this = *this + count; }
  constexpr Ordinal& operator++() { return *this += 1; }
  constexpr Ordinal& operator--() { return *this = *this - 1; }
  constexpr auto operator<=>(const Ordinal&) const = default;

 private:
  uint32_t value_ = 0;
};

/// A `std::vector` or `std::deque` whose subscript is an `Index`, which is an `Ordinal`.
template <class Index, class Container>
class IndexedBy : public Container {
 public:
  using Container::Container;

  decltype(auto) operator[](Index index) { return Container::operator[](index.value()); }
  decltype(auto) operator[](Index index) const { return Container::operator[](index.value()); }
  void at(size_t index) const = delete;

  /// The index that the next item will get.
  [[nodiscard]] Index end_index() const { return Index(this->size()); }
  [[nodiscard]] bool has(Index index) const { return index < end_index(); }

  /// For a `for` loop over the indices of the items that are there now.
  [[nodiscard]] auto indices() const { return Indices{{}, end_index()}; }

 private:
  /// A range that is its own iterator.
  struct Indices {
    Index next, stop;

    [[nodiscard]] Indices begin() const { return *this; }
    [[nodiscard]] Indices end() const { return {stop, stop}; }
    Index operator*() const { return next; }
    void operator++() { ++next; }
    bool operator==(const Indices&) const = default;
  };
};

}  // namespace glyphcc
