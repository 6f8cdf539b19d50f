// Decides which files of a tree cannot be sanitized without reading their headers.
#pragma once

#include "tools/sanitize/include_graph.h"

namespace glyphcc {

/// The roots that must be sanitized with their headers in sight. Any other gives the same text without them,
/// and no diagnostic that is not given anyway.
///
/// Reading each file's headers again would take the square of the time where all share an umbrella header.
IncludeGraph::Marks roots_that_need_headers(const IncludeGraph& graph, const std::vector<TreeFile>& files);

}  // namespace glyphcc
