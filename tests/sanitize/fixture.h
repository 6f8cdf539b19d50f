#pragma once

#include "kit/kit.h"

namespace glyphcc::test {

class Tree : public testing::Test {
 protected:
  Finished sanitize(const Strings& more = {"-o", "out"}) const {
    Strings arguments = {"sanitize", "src"};
    extend(arguments, more);
    return folder.glyphcc(arguments);
  }

  /// Each path with its kind, permissions and time of change.
  std::string listing(const char* root) const {
    return folder.run({"find", root, "!", "-type", "d", "-printf", "%p %y %m %T@ %i\n"}).out;
  }

  Folder folder;
};

}  // namespace glyphcc::test
