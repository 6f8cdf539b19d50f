#pragma once

#include <string>

#include "dropin/binding.h"
#include "dropin/protocol.h"

namespace glyphcc::dropin {

/// An `nvrtcProgram`.
using Handle = void*;

/// The NVRTC that the program chose, with nothing in between.
class RealNvrtc {
 public:
  explicit RealNvrtc(const RealLibrary& library);

  /// A function that this version lacks gives `nvrtc_internal_error`.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    auto* function = reinterpret_cast<int (*)(Arguments...)>(library_->find(*library_, name));
    return function ? function(arguments...) : nvrtc_internal_error;
  }

  /// Creates a program with the input's text and name expressions, and gives NVRTC's result.
  int create(const Input& input, Handle& program) const;

  /// Leaves the caller's locale as it was, which NVRTC does not before 12.5.
  int compile(Handle program, const Strings& options) const;

  /// `what` is "ProgramLog", "PTX" or "CUBIN". Text comes without its final NULs.
  [[nodiscard]] std::string fetch(Handle program, std::string_view what) const;

  [[nodiscard]] const RealLibrary& library() const { return *library_; }

  int major = 0;
  int minor = 0;

 private:
  const RealLibrary* library_;
};

}  // namespace glyphcc::dropin
