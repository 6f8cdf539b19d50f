// The requests that need no compile, and are answered with one text.
#pragma once

#include "options/flags.h"
#include "tools/exec/protocol.h"

namespace glyphcc::exec {

/// `own` holds the options of `exec`. Empty if there is nothing to say.
std::string answer_question(const Request& request, const Flags& own, const Report& report);

}  // namespace glyphcc::exec
