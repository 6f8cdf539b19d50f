// Checks for headers that are left out of sanitizing, and so spell a name differently from the tree.
#pragma once

#include <vector>

#include "tools/sanitize/include_graph.h"

namespace glyphcc {

/// The `unmangled-header` findings of each node. They are at the includes that bring together a file whose
/// names are mangled and one in which the same names are not, or may not be.
std::vector<std::vector<Finding>> find_unmangled_headers(const IncludeGraph& graph,
                                                         const std::vector<TreeFile>& files);

}  // namespace glyphcc
