// `__func__`, `__FUNCTION__` and `__PRETTY_FUNCTION__` in the user's spelling, for C++ whose names are
// mangled.
//
// Only the compiler knows their text, which differs for each instantiation of a template. So each use is
// wrapped in an expression that has the compiler itself demangle it, with the help of a prelude.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/mangling.h"
#include "text/offsets.h"

namespace glyphcc {

/// The compiler that will read the prelude.
struct NameReader {
  enum class Kind : uint8_t { host, nvcc_host_pass, nvcc_device_pass, nvrtc };
  Kind kind = Kind::host;

  /// Whether it can read those variables in a constant expression, which needs C++11 and CUDA 12.4. If not,
  /// they are demangled when the program runs, and have no size.
  bool has_constants = true;
};

/// The major and minor version of that.
constexpr std::pair<uint32_t, uint32_t> first_cuda_with_constant_names(12, 4);

/// Where `text` uses one of the three, in code or in the body of a macro.
std::vector<SourceRange> function_name_uses(const std::string& text);

/// One line of declarations, with no directive in it. It demangles what `names.restore_name` would.
std::string function_names_prelude(const NameTable& names, NameReader reader);

/// The expression that stands for `variable`, which is one of the three or a macro's parameter with a
/// reserved name. `site` is a number that few other uses have.
std::string wrapped_function_name(std::string_view variable, std::string_view site, NameReader reader);

/// nvcc's copy of a text for the host compiler, with each such expression taken off again.
std::string with_function_names_unwrapped(const std::string& text);

}  // namespace glyphcc
