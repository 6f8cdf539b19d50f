// Spelling suggestions for misspelled names, by edit distance.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace glyphcc {

/// The edits, counted in characters, that turn one name into the other; more than `most` is `most + 1`.
size_t name_distance(std::string_view first, std::string_view second, size_t most);

/// Finds the name that a typo most likely stands for. Clang's own search counts bytes, to which `τ` and `t`
/// are two edits apart and `α` and `β` half a one.
class NearestName {
 public:
  /// Of two names that are equally near, the user's own wins, and of a library's the one that starts more
  /// alike.
  enum class Owner { user, library };

  explicit NearestName(std::string_view typo);

  /// A quick test that passes every name that `consider` would take, and few others.
  [[nodiscard]] bool may_be_near(std::string_view name) const;
  void consider(std::string_view name, Owner owner);

  /// Empty if no name is near, or if two are equally so.
  [[nodiscard]] std::string result() const { return is_ambiguous_ ? "" : best_; }

 private:
  std::string typo_, skeleton_, best_;
  uint64_t letters_;
  size_t length_ = 0, non_ascii_ = 0, distance_ = 0;
  size_t tail_ = SIZE_MAX;  ///< How much of the typo comes after its first difference from `best_`.
  Owner owner_ = Owner::library;
  bool is_ambiguous_ = false;
};

}  // namespace glyphcc
