// What a child must not inherit from the watch for interrupts.
#pragma once

#include <csignal>

namespace glyphcc {

/// The signals that this thread blocks, less those that `handle_interrupts` has blocked.
sigset_t signal_mask_for_children();

}  // namespace glyphcc
