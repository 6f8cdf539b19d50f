// Lists the compilers and their devices.
#include <iostream>

#include <glyphcc/glyphcc.hpp>

int main() {
  for (const glyphcc::Platform& platform : glyphcc::platforms()) {
    std::cout << platform.name() << ' ' << platform.version() << '\n';
    const auto devices = platform.devices();
    if (!devices) {
      std::cout << "  " << devices.error().message << '\n';
      continue;
    }
    for (const glyphcc::Device& device : *devices)
      std::cout << "  " << device.target() << ": " << device.name() << '\n';
  }
  return glyphcc::default_platform() ? 0 : 2;
}
