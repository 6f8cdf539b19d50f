// The library's way into the public classes, whose state users can neither name nor make.
#pragma once

#include <memory>

#include <glyphcc/module.h>
#include <glyphcc/platform.h>

namespace glyphcc {

struct Internals {
  template <class Public>
  struct Of {
    using State = Public::State;
  };

  template <class Public>
  static Public make(Of<Public>::State state) {
    return Public(std::make_shared<typename Of<Public>::State>(std::move(state)));
  }

  static const auto& state(const auto& object) { return *object.state_; }
};

using PlatformState = Internals::Of<Platform>::State;

}  // namespace glyphcc
