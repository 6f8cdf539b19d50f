// Replaces `native`, `all` and `all-major` by architectures.
#include "compilers/cuda_targets.h"

#include <algorithm>

#include "compilers/cuda_driver.h"

namespace glyphcc {

Result<std::vector<Target>> spelled_out(const std::vector<Target>& targets,
                                        const std::function<Result<std::vector<int>>()>& known) {
  std::vector<Target> named;
  for (const Target& target : targets) {
    if (target.kind != Target::Kind::every) {
      named.push_back(target);
      continue;
    }
    auto versions = known();
    if (!versions) return versions.error();
    std::ranges::sort(*versions);
    // As for nvcc: machine code for each, and PTX for the newest major one.
    for (const int version : *versions) {
      if (target.name == "all" || version % 10 == 0 || version == versions->front())
        named.push_back(Target::of({.version = version}));
    }
    named.push_back(Target::of({Arch::Kind::compute, versions->back() / 10 * 10}));
  }
  return named.empty() ? std::vector{Target()} : expand_native(named);
}

Target image_target(Format format, const Target& target) {
  Arch arch = format == Format::cubin ? target.code : target.source;
  arch.kind = format == Format::cubin   ? Arch::Kind::sm
              : format == Format::ltoir ? Arch::Kind::lto
                                        : Arch::Kind::compute;
  return Target::of(arch);
}

Error needs_real_architecture(const Target& target) {
  const Arch real{Arch::Kind::sm, target.source.version, target.source.suffix};
  return {concat("a cubin needs a real architecture; use -arch=", real.name(), " in place of ", target.name)};
}

}  // namespace glyphcc
