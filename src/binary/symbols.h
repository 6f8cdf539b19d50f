// The symbols of compiled device code: listing them, and giving them back the user's spelling.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/result.h>

namespace glyphcc {

/// What a host program can look up in an image, by symbol name. Each list is sorted.
struct Symbols {
  std::vector<std::string> kernels;
  std::vector<std::string> variables;  ///< `__device__`, `__managed__` and `__constant__`.
  std::vector<std::string> exported;   ///< Functions too: what no other unit of a link may define.
};

/// The symbols that a cubin or PTX defines, without the compiler's own, such as `$str`.
Result<Symbols> read_symbols(std::string_view image);

/// Rewrites each C-linkage name in a cubin as `restore` says, also where it is part of another name
/// (`.text.NAME`, `$KERNEL$NAME`). Nothing moves: a shorter name is padded with NULs.
///
/// `restore` gets each part of each name, `text` and `nv` too, and returns those it does not know as they
/// are. It never gets a C++ name (`_Z...`), which tools could no longer demangle. A longer result is an
/// error. Debugging information keeps the old names.
Result<std::string> rename_symbols(std::string cubin,
                                   const std::function<std::string(std::string_view)>& restore);

}  // namespace glyphcc
