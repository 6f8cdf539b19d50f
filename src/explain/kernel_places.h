// The source positions of kernels, for messages that come with a name but no line.
#pragma once

#include <map>
#include <optional>

#include "source/kernels.h"
#include "unit/unit.h"

namespace glyphcc {

/// `θ` for `void 物理::θ<a::b>`.
std::string_view unqualified(std::string_view name);

/// Where a unit declares its kernels. The unit must outlive this.
class KernelPlaces {
 public:
  explicit KernelPlaces(const Unit& unit);

  /// The definition of the kernel or constant array, or else the first use of its unqualified name.
  [[nodiscard]] std::optional<Position> find(std::string_view name) const;

  struct Kernel {
    FileIndex file;
    KernelDeclaration declaration;
  };
  [[nodiscard]] const std::vector<Kernel>& all() const { return kernels_; }

 private:
  std::vector<Kernel> kernels_;
  std::map<std::string, Position, std::less<>> by_name_;
};

}  // namespace glyphcc
