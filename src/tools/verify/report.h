// The results of a run of `glyphcc verify`, for CI and for people.
#pragma once

#include <string>
#include <vector>

#include "tools/verify/verify.h"

namespace glyphcc {

/// The same files, in the same order, for each compiler of a matrix.
struct Suite {
  std::string name;
  std::vector<Verification> files;
};

std::string render_junit(const std::vector<Suite>& suites);

/// A row for each file, and a column for each suite.
std::string render_matrix(const std::vector<Suite>& suites);

/// "12 passed, 1 failed".
std::string render_summary(const std::vector<Suite>& suites);

}  // namespace glyphcc
