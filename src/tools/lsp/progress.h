// Lets the editor show that a compile is still running.
#pragma once

#include <functional>
#include <mutex>

#include "tools/lsp/protocol.h"

namespace glyphcc::lsp {

/// Tells the client of one slow compile at a time. Any thread may use it.
class Progress {
 public:
  explicit Progress(std::function<void(Object)> send) : send_(std::move(send)) {}

  /// Asks the client for a token. Nothing is reported until that has agreed.
  void begin(const Document& document);
  void end();

  /// Takes any response of the client's.
  void take_response(const Json& response);

 private:
  void report(Object value);

  std::function<void(Object)> send_;
  std::mutex mutex_;
  uint64_t count_ = 0;
  std::string token_;  ///< Also the id of the request for it. Empty while no compile is slow.
  std::string file_;
  bool has_begun_ = false;
};

}  // namespace glyphcc::lsp
