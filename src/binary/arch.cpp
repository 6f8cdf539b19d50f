// The names of GPU architectures, such as `sm_90a` and `compute_75`.
#include <charconv>

#include <glyphcc/archs.h>

namespace glyphcc {
namespace {

constexpr std::string_view prefix(Arch::Kind kind) {
  switch (kind) {
    case Arch::Kind::sm: return "sm_";
    case Arch::Kind::compute: return "compute_";
    case Arch::Kind::lto: return "lto_";
  }
  return {};
}

}  // namespace

Result<Arch> Arch::parse(std::string_view name) {
  for (const Kind kind : {Kind::sm, Kind::compute, Kind::lto}) {
    if (!name.starts_with(prefix(kind))) continue;
    Arch arch{.kind = kind};
    std::string_view digits = name.substr(prefix(kind).size());
    if (digits.ends_with('a') || digits.ends_with('f')) {
      arch.suffix = digits.back();
      digits.remove_suffix(1);
    }
    if (digits.size() < 2 || digits.size() > 3) break;
    const char* const first = &digits.front();
    const char* const last = first + digits.size();
    if (std::from_chars(first, last, arch.version).ptr == last && *first >= '1') return arch;
  }
  return Error{"'" + std::string(name) +
               "' is not an architecture; write one such as sm_80, sm_90a, compute_80 or lto_80"};
}

std::string Arch::name() const {
  std::string text(prefix(kind));
  text += std::to_string(version);
  if (suffix != 0) text += suffix;
  return text;
}

}  // namespace glyphcc
