// What the glyphcc program does on SIGINT, SIGTERM and SIGHUP: it finishes the steps that must not be cut
// short, ends every process that it has started, removes its scratch folders, and dies of that signal.
//
// A thread of its own does that work. Every other thread stops for good at its next
// `Uninterrupted`, so none starts anything new or reports the death of a compiler. The library never calls
// `handle_interrupts`, since signals belong to its host, and all else here then does nothing.
#pragma once

#include <string>

namespace glyphcc {

/// Call it once, before there are other threads. A signal that is ignored, as under `nohup`, stays so.
void handle_interrupts();

/// Undoes that, for a process that is about to become another program.
void stop_handling_interrupts();

/// An interrupt waits while one of these exists, so it must span nothing that can block for long, such as
/// a write to a pipe. They may nest. After an interrupt, a thread never gets past either end of its
/// outermost.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

/// Does not return if there has been an interrupt.
inline void stop_if_interrupted() { const Uninterrupted moment; }

/// Call it before starting a child, so that an interrupt can find that child's orphans too.
void expect_children();

/// Says whether an interrupt is to remove this scratch folder.
void remove_on_interrupt(const std::string& folder, bool wanted);

}  // namespace glyphcc
