// What `compile` is to make, from its arguments.
#pragma once

#include <string>
#include <vector>

#include "compilers/job.h"
#include "pipeline/symbols.h"

namespace glyphcc::cli {

enum class Emit { ptx, cubin, fatbin, ltoir, optixir, header, opencl };

struct Plan {
  Emit emit = Emit::ptx;
  std::string output;
  std::vector<Job> jobs;
  SymbolSpelling spelling = SymbolSpelling::mangled;
};

Result<Plan> make_plan(const Arguments& arguments);

}  // namespace glyphcc::cli
