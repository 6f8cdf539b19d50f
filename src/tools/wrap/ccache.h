// ccache behind `wrap`. It hashes the user's own files, and on a miss runs `wrap` again as its prefix
// command.
#pragma once

#include <string>

#include "options/flags.h"

namespace glyphcc::wrap {

bool is_ccache(const std::string& program);

/// Turns this process into `words`, which run ccache. `settings` become part of its key, if there are any:
/// a command with no source has none.
Error hand_to_ccache(Strings words, const std::optional<Flags>& settings);

/// Takes the user's own prefix commands, which must still run, from the front of a command that ccache has
/// started. It is an error if ccache has started this process in the place of a compiler, since its key would
/// then have neither the real compiler nor the settings.
Result<Strings> take_launchers(Strings& words);

}  // namespace glyphcc::wrap
