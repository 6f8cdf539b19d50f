// The `Refine` functions of the table of cures.
#pragma once

#include "explain/advice/cures.h"

namespace glyphcc::refinements {

/// The note that lists the types of the operands or arguments; empty if there is none.
std::string_view types_of(const Diagnostic& error);

/// Moves the error to an `#include` that stands within `extern "C" { }`.
Refine at_include_within_c_linkage;

/// The closing quote is on one of the next lines.
Refine string_goes_on_below;

/// The unit defines one of the macros that take operators or conversions from `half` and its kin.
Refine half_lacks_operators;

/// The first argument of the call is a pointer, and no other is.
Refine has_one_pointer;

/// Says in KiB what ptxas says in hexadecimal.
Refine in_kibibytes;

}  // namespace glyphcc::refinements
