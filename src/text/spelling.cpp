// The distance between two names, counted in characters.
#include "text/spelling.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

#include "base/strings.h"
#include "text/lookalikes.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

std::u32string characters(std::string_view text) {
  std::u32string out;
  for (size_t at = 0; at < text.size();) out += next_character(text, at);
  return out;
}

/// A bit for each ASCII character of `name`. Some characters share one.
uint64_t letters_of(std::string_view name) {
  uint64_t bits = 0;
  for (const char c : name) bits |= is_ascii(c) ? uint64_t{1} << (c % 64) : 0;
  return bits;
}

}  // namespace

size_t name_distance(std::string_view first, std::string_view second, size_t most) {
  const std::u32string a = characters(first);
  const std::u32string b = characters(second);
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > most) return most + 1;
  std::vector<size_t> older(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
  for (size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return std::min(row.back(), most + 1);
}

NearestName::NearestName(std::string_view typo)
    : typo_(typo), skeleton_(skeleton(typo)), letters_(letters_of(typo)) {
  for (const char32_t c : characters(typo)) {
    ++length_;
    if (c >= 0x80) ++non_ascii_;
  }
  distance_ = length_ / 3;
}

bool NearestName::may_be_near(std::string_view name) const {
  if (name == typo_ || name == best_ || (name.starts_with("__") && !typo_.starts_with('_'))) return false;
  if (!is_ascii(name)) return true;
  const size_t slack = distance_ + non_ascii_;  // Any non-ASCII character may be a look-alike.
  const uint64_t letters = letters_of(name);
  const auto differing =
      static_cast<size_t>(std::max(std::popcount(letters & ~letters_), std::popcount(letters_ & ~letters)));
  return name.size() <= length_ + slack && length_ <= name.size() + slack && differing <= slack;
}

void NearestName::consider(std::string_view name, Owner owner) {
  if (!may_be_near(name) || (owner == Owner::library && name.starts_with('_') && !typo_.starts_with('_')))
    return;
  const bool same_shape = !(is_ascii(name) && is_ascii(typo_)) && skeleton(name) == skeleton_;
  const size_t distance = same_shape ? 0 : name_distance(typo_, name, distance_);
  // A library has so many names that some are always equally near.
  const auto differs_from = static_cast<size_t>(std::ranges::mismatch(name, typo_).in1 - name.begin());
  const size_t tail = owner == Owner::library ? typo_.size() - differs_from : 0;
  const auto order = std::tuple(distance, owner, tail) <=> std::tuple(distance_, owner_, tail_);
  if (order > 0) return;
  is_ambiguous_ = order == 0 && !best_.empty();
  distance_ = distance;
  owner_ = owner;
  tail_ = tail;
  best_ = name;
}

}  // namespace glyphcc
