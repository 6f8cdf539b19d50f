// The processes below this one, as /proc shows them.
//
// A process group would not do to reach them: the compiler behind `wrap` must stay in the terminal's, so that
// it can read standard input and be suspended with the build.
#pragma once

#include <set>

namespace glyphcc {

std::set<int> own_children();

/// Ends all descendants but the `spared` children and theirs, and collects their statuses. Each gets
/// `signal`, so that a compiler removes its unfinished output, and SIGKILL if it is still there a second
/// later.
void end_descendants(int signal, const std::set<int>& spared);

}  // namespace glyphcc
