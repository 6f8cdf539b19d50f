// Compiles a kernel for three targets, finds its symbols, and saves the result.
#include <iostream>

#include <glyphcc/glyphcc.hpp>

int main() {
  const glyphcc::Source source{"pendulum.cu", R"(
    __constant__ float Δt;
    extern "C" __global__ void θstep(float* θ, const float* ω) { *θ += Δt * *ω; }
  )"};
  const auto module = glyphcc::build({{source}}, {.targets = {"sm_80", "sm_90", "compute_90"}});
  if (!module) {
    std::cerr << module.error().message << '\n';
    return 2;
  }
  for (const glyphcc::Diagnostic& diagnostic : module->diagnostics()) std::cerr << to_string(diagnostic);
  if (!module->ok()) return 1;

  const auto fatbin = module->fatbin();                          // For cuModuleLoadData.
  const auto symbol = module->builds().front().symbol("θstep");  // For cuModuleGetFunction.
  if (!fatbin || !symbol) return 1;
  std::cout << "θstep is " << *symbol << " in a fatbin of " << fatbin->size() << " bytes\n";

  const std::string saved = module->save();
  const auto loaded = glyphcc::Module::load(saved);
  return loaded && loaded->archs().runs_on(8, 6) ? 0 : 1;
}
