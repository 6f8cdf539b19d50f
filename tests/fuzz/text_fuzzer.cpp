// libFuzzer's entry for the one function of targets.h that GLYPHCC_FUZZ_TARGET names.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string fault = glyphcc::test::GLYPHCC_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  if (fault.empty()) return 0;
  std::fprintf(stderr, "broken promise: %s\n", fault.c_str());
  std::abort();
}
