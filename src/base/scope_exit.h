// A scope guard. LLVM's has another name in each version that glyphcc builds with.
#pragma once

#include <utility>

namespace glyphcc {

/// Makes a call when it goes out of scope.
template <class Call>
class ScopeExit {
 public:
  explicit ScopeExit(Call call) : call_(std::move(call)) {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { call_(); }

 private:
  Call call_;
};

}  // namespace glyphcc
