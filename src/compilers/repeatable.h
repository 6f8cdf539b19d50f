// Whether a compile would give the same result again, so that it may be cached.
#pragma once

#include <optional>
#include <string>

#include "compilers/request.h"

namespace glyphcc {

/// Whether `text` names a macro of the date or the time.
bool reads_clock(std::string_view text);

/// For a compiler that is given all of the user's text: what else its reply may show, which is the working
/// folder. Nothing if the compile reads the clock or a file that the request does not hold, or writes one.
std::optional<std::string> surroundings_stamp(const CompileRequest& request, const Flags& flags);

}  // namespace glyphcc
