// The back end of `--backend=none`, which runs no compiler.
#include "compilers/back_end.h"
#include "compilers/nvrtc/nvrtc.h"
#include "compilers/opencl/environment.h"

namespace glyphcc {
namespace {

class NoCompiler : public Compiler {
 public:
  NoCompiler() : Compiler({Backend::none, "no compiler"}) {}

  UnitRequest unit_request(const Job& job) const override {
    const bool is_opencl = job.flags.is_opencl(job.main.name);
    // The branches of CUDA are those that the newest NVRTC would take. With no device to ask, any of OpenCL's
    // may be taken.
    Environment environment = is_opencl ? opencl_environment() : nvrtc_environment({}, job.flags, job.target);
    environment.stand_ins = StandIns::none;
    environment.flags_unknown = is_opencl;
    return {job.main, job.headers, job.buffers, job.flags, std::move(environment)};
  }

  Prepared finish(Prepared prepared) const override {
    prepared.findings.certain = Locator(prepared.unit).findings();
    return prepared;
  }
};

}  // namespace

constexpr BackEnd no_back_end{[](const Job& job) -> Result<std::vector<Target>> {
                                return job.flags.targets.empty() ? std::vector{Target()} : job.flags.targets;
                              },
                              [](const Job& /*job*/, Executor& /*executor*/) -> Result<CompilerPtr> {
                                return CompilerPtr(std::make_shared<NoCompiler>());
                              }};

}  // namespace glyphcc
