#pragma once

#include <cassert>
#include <string>
#include <utility>
#include <variant>

namespace glyphcc {

/// How a piece of work ended. The values are the command line's exit statuses.
enum class Status {
  ok = 0,
  source_error = 1,      ///< The source has errors, or a check failed.
  bad_request = 2,       ///< Bad usage, or a missing file, compiler or device.
  compiler_failure = 3,  ///< The compiler crashed or ran out of time.
};

/// A failed operation. Faults in the user's source are `Diagnostic`s instead.
struct Error {
  std::string message;  ///< One line that names the cause and, where there is one, the cure.
  Status status = Status::bad_request;
};

/// A value, or the error that took its place. `Result<>` is for operations with no value.
template <class T = std::monostate>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }

  /// The value; there must be one.
  T& operator*() & { return *operator->(); }
  const T& operator*() const& { return *operator->(); }
  T&& operator*() && { return std::move(*operator->()); }
  T* operator->() {
    assert(*this);
    return &std::get<0>(state_);
  }
  const T* operator->() const {
    assert(*this);
    return &std::get<0>(state_);
  }

  /// The error; there must be one.
  [[nodiscard]] const Error& error() const {
    assert(!*this);
    return std::get<1>(state_);
  }

 private:
  std::variant<T, Error> state_;
};

}  // namespace glyphcc
