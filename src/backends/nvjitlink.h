#pragma once

#include "backends/link_request.h"

namespace glyphcc {

/// The nvJitLink of the toolkit that `choice` names, as for `find_toolkit`.
Result<std::string> find_nvjitlink(std::string_view choice);

/// nvJitLink's spelling of the flags that are left to the compiler.
Strings nvjitlink_options(const Flags& flags);

bool is_ltoir(std::string_view bytes);

/// Links in this process, which bad input may crash.
CompileReply link_with_nvjitlink(const LinkRequest& request);

}  // namespace glyphcc
