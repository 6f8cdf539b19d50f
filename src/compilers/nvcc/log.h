// The logs of nvcc and the host compilers, when they have read a unit's preprocessed text.
#pragma once

#include <string_view>
#include <vector>

#include "compilers/back_end.h"

namespace glyphcc {

/// The lines, of the preprocessed files at `paths`, in which the columns of GCC's and Clang's messages count.
std::vector<CompiledLine> lines_in_log(std::string_view log, const Strings& paths);

/// Whether a failure is the source's, and not for want of memory or disk, or for a cause that is not known.
bool blames_source(std::string_view log);

/// The entries are ready for `translate`, with this `locator`, which has no assembly. The compiler has run in
/// `folder`, or in the working folder if that is empty.
ReadLog read_driver_log(const Reply& reply, const Locator& locator,
                        const std::vector<Diagnostic>& conditional, const std::string& folder = {});

}  // namespace glyphcc
