// The figures that `ptxas -v` writes for each kernel.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/resources.h>

namespace glyphcc {

struct KernelFigures {
  std::string symbol;
  std::string arch;
  Resources resources;
};

std::vector<KernelFigures> read_figures(std::string_view log);

/// Whether this line of a log is there only for `-v`.
bool is_figure_line(std::string_view line);

}  // namespace glyphcc
