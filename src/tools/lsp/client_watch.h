// Lets the language server exit when its editor has gone.
#pragma once

#include <cstdint>
#include <functional>
#include <thread>

namespace glyphcc::lsp {

/// Calls `when_gone` on a thread of its own once a process has ended. One that cannot be seen at the start is
/// not watched: a server in a container is given the id of a process outside it.
class ClientWatch {
 public:
  ClientWatch(uint32_t process, std::function<void()> when_gone);

 private:
  std::jthread thread_;
};

}  // namespace glyphcc::lsp
