// Feeds any bytes to everything that reads a binary. Seed it with PTX, cubins, fatbins, objects and archives.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include <glyphcc/archs.h>

#include "binary/fatbin.h"
#include "binary/symbols.h"

namespace glyphcc {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void read_archs(std::string_view bytes) {
  const auto archs = TargetArchs::read(bytes);
  if (!archs) return;
  require(!archs->entries().empty());
  for (const Arch& entry : archs->entries()) {
    const auto parsed = Arch::parse(entry.name());
    require(parsed && *parsed == entry);
  }
}

void pack(std::string_view bytes) {
  for (const Arch::Kind kind : {Arch::Kind::sm, Arch::Kind::compute, Arch::Kind::lto}) {
    const FatbinImage image{{kind, 100, 'f'}, bytes};
    const auto fatbin = make_fatbin({&image, 1});
    if (!fatbin) continue;
    const auto images = read_fatbins(*fatbin);
    require(images && images->size() == 1 && images->front().arch == image.arch);
  }
}

void rename(std::string_view bytes) {
  const auto shorten = [](std::string_view name) { return std::string(name.substr(name.starts_with('_'))); };
  if (const auto cubin = rename_symbols(std::string(bytes), shorten)) {
    require(cubin->size() == bytes.size());
    (void)read_symbols(*cubin);
  }
}

}  // namespace
}  // namespace glyphcc

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  glyphcc::read_archs(bytes);
  glyphcc::pack(bytes);
  glyphcc::rename(bytes);
  (void)glyphcc::read_symbols(bytes);
  return 0;
}
