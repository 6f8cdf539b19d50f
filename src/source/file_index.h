// The typed index of a file in a translation unit, and the vector that it indexes.
#pragma once

#include <vector>

#include "base/ordinal.h"

namespace glyphcc {

/// Names one of a translation unit's files, by its place among them.
using FileIndex = Ordinal<struct UnitFiles>;

constexpr FileIndex main_file{0};

/// One `T` for each file of a unit.
template <class T>
using PerFile = IndexedBy<FileIndex, std::vector<T>>;

}  // namespace glyphcc
