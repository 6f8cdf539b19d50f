#pragma once

#include <string>
#include <string_view>

#include <glyphcc/export.h>
#include <glyphcc/result.h>

namespace glyphcc {

/// How a non-ASCII character of a name is written in ASCII.
enum class Style {
  mangled,  ///< `θmax` is `_u03B8max`, which every compiler takes.
  ucn,      ///< `θmax` is `\u03B8max`, which NVRTC often refuses.
};

/// The ASCII spelling of a name, or of an expression of names such as `物理::θ<float>`.
GLYPHCC_API Result<std::string> mangle(std::string_view name, Style style = Style::mangled);

/// `text` with every mangled name and every C++ linker symbol in it made readable.
///
/// This has no table of the program's names, so an ASCII name like `cvt_u1024` is changed too.
GLYPHCC_API std::string demangle(std::string_view text);

}  // namespace glyphcc
