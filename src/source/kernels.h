// What the tokens of a file tell of its kernels. Those that a macro declares are not seen.
#pragma once

#include "source/code.h"

namespace glyphcc {

struct KernelDeclaration {
  SourceRange name;
  std::string scope;  ///< `a::b::` within those namespaces.
  bool is_template = false;
  bool has_c_linkage = false;
  bool has_body = false;
};

std::vector<KernelDeclaration> find_kernels(const Code& code);

/// Whether it is a keyword by which CUDA or OpenCL marks something as the device's.
bool is_device_keyword(std::string_view word);

/// Whether it has such a keyword, in any branch or macro.
bool has_device_code(const std::string& text);

/// The arrays that are `__constant__`. Only their names and scopes are filled in.
std::vector<KernelDeclaration> find_constant_arrays(const Code& code);

/// Each outermost `extern "C" { … }`, in order.
std::vector<SourceRange> c_linkage_blocks(const Code& code);

}  // namespace glyphcc
