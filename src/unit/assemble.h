// Turns a translation unit into the in-memory sources and macro options that a compiler is given.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "unit/unit.h"

namespace glyphcc {

/// A folder that is on no disk. A compiler that misses a header in it was sent for one that glyphcc has not
/// read.
constexpr std::string_view unread_folder = "__glyphcc_unread";

/// A unit as a compiler is given it: all in ASCII, and all in memory.
///
/// NVRTC matches a header's name against the exact text of a directive, from any includer and before
/// the disk. So each header gets a name that nothing else has, and the directives are rewritten to
/// match. A `#line` before its text gives the user's name back.
///
/// The compiler must find nothing of the user's on disk. So a computed include that it is left to expand goes
/// through a gate: a header that puts `unread_folder` before the name, quotes and all. Each name that was
/// foreseen is a header there, and any other is an error.
struct Assembly {
  /// Line N of each output is line N of its file.
  PerFile<Rewritten> outputs;
  PerFile<std::string> header_names;  ///< The name under which other files include each file.

  std::vector<NamedText> headers;  ///< Gates, the user's, aliases and stand-ins.

  /// Headers that only include one of the above. They must be on disk, in a folder that is searched before
  /// the toolkit's: from memory they would also outrank a neighbour of the header that includes them.
  std::vector<NamedText> overrides;
  Strings macro_options;  ///< `-D` and `-U`.
  Strings forced_includes;
  std::string own_header;  ///< One of `headers` that is to be included before all else, if any.
  Strings name_expressions;
};

Assembly assemble(const Unit& unit, const Environment& environment);

/// The edits after which a file's directives need no search: each `__has_include` that is known to hold is
/// its answer, and each header has the name, with its delimiters, that `rename` gives. An empty one changes
/// nothing.
std::vector<Replacement> resolved_includes(const File& file,
                                           const std::function<std::string(const Include&)>& rename);

}  // namespace glyphcc
