// Recognizes PTX, NVIDIA's virtual assembly language, and reads its version, target and symbols.
#pragma once

#include <string_view>
#include <vector>

#include <glyphcc/archs.h>

namespace glyphcc {

/// What a PTX module declares at its top level. The names borrow its text, and may repeat.
struct PtxOutline {
  int isa_major = 0;  ///< From `.version`.
  int isa_minor = 0;
  Arch arch;                                ///< From `.target`; always virtual.
  std::vector<std::string_view> kernels;    ///< Those that are not `.extern`.
  std::vector<std::string_view> variables;  ///< In global or constant memory, and not `.extern`.
  std::vector<std::string_view> exported;   ///< Functions too: those that are `.visible`.
};

/// Whether the text starts with `.version`, after any comments.
bool is_ptx(std::string_view text);

/// Reads up to the first NUL. Text that stops inside a declaration is an error; instructions are not checked.
Result<PtxOutline> read_ptx(std::string_view text);

}  // namespace glyphcc
