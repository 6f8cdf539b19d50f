// The calls of NVRTC's C interface that every version has. Declaring them here keeps CUDA out of the build.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/strings.h"

namespace glyphcc {

/// Values of `nvrtcResult`.
constexpr int nvrtc_success = 0;
constexpr int nvrtc_out_of_memory = 1;
constexpr int nvrtc_invalid_option = 5;
constexpr int nvrtc_compilation_error = 6;
constexpr int nvrtc_builtin_failure = 7;
constexpr int nvrtc_internal_error = 11;

class NvrtcBinding {
 public:
  using Program = void*;

  /// `find` gives the library's function of a name, or null.
  explicit NvrtcBinding(std::function<void*(const char*)> find) : find_(std::move(find)) {
    call("nvrtcVersion", &major, &minor);
  }

  /// A function that this version lacks gives `nvrtc_internal_error`.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    auto* function = reinterpret_cast<int (*)(Arguments...)>(find_(name));
    return function ? function(arguments...) : nvrtc_internal_error;
  }

  [[nodiscard]] void* address_of(const char* name) const { return find_(name); }

  /// Gives NVRTC's result. Each of `headers` has a `name` and a `text`.
  template <class Header>
  int create(Program& program, const std::string& name, const std::string& source,
             const std::vector<Header>& headers, const Strings& name_expressions) const {
    const int result =
        call("nvrtcCreateProgram", &program, source.c_str(), name.c_str(), static_cast<int>(headers.size()),
             c_strings(headers, &Header::text).data(), c_strings(headers, &Header::name).data());
    if (result != nvrtc_success) return result;
    for (const std::string& expression : name_expressions)
      call("nvrtcAddNameExpression", program, expression.c_str());
    return result;
  }

  /// Leaves the caller's locale as it was, which NVRTC does not before 12.5.
  int compile(Program program, const Strings& options) const;

  /// `what` is the middle of a function's name: "ProgramLog", "PTX", "CUBIN". Text comes without its final
  /// NULs.
  [[nodiscard]] std::string fetch(Program program, std::string_view what) const;

  /// One for each expression; empty if NVRTC has none for it.
  [[nodiscard]] Strings lowered_names(Program program, const Strings& name_expressions) const;

  [[nodiscard]] bool at_least(int other_major, int other_minor = 0) const {
    return std::pair(major, minor) >= std::pair(other_major, other_minor);
  }

  int major = 0;  ///< 0 if the library is not NVRTC.
  int minor = 0;

 private:
  std::function<void*(const char*)> find_;
};

}  // namespace glyphcc
