// An interpreter that runs the program can say where its author has written a source.
#pragma once

#include <optional>

#include "text/embedding.h"

namespace glyphcc::exec {

struct Embedder {
  /// Sets `found`, or leaves it null. What it points to must last until the thread's next call.
  void (*find)(const char* source, size_t size, const glyphcc_embedding** found);

  /// An interpreter acts on a Ctrl-C when it next runs code, and within `find` that would come to nothing. So
  /// one that has come during the compile is taken away, and given back afterwards.
  int (*take_interrupt)();
  void (*give_interrupt)();
};

std::optional<Embedding> find_embedding(const std::string& source);

}  // namespace glyphcc::exec
