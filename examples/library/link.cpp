// Compiles two units side by side, and links them.
#include <iostream>

#include <glyphcc/glyphcc.hpp>

int main() {
  const glyphcc::Source model{"model.cu", "__device__ float ψ(float α) { return 2 * α; }"};
  const glyphcc::Source solver{"solver.cu", R"(
    __device__ float ψ(float);
    template <class T> __global__ void 解(T* x) { *x = ψ(*x); }
  )"};

  auto pending = glyphcc::build_async({{model}}, {.targets = {"lto_80"}}, [](const glyphcc::Build& build) {
    std::cout << build.target() << (build.ok() ? " is ready\n" : " has failed\n");
  });
  const auto second = glyphcc::build({{solver}}, {.targets = {"lto_80"}, .flags = {"--name=解<float>"}});
  const auto first = pending.get();
  if (!first || !second) return 2;

  const auto linked = glyphcc::link({*first, *second}, {.targets = {"sm_80"}});
  if (!linked) return 2;
  for (const glyphcc::Diagnostic& diagnostic : linked->diagnostics()) std::cerr << to_string(diagnostic);
  const auto symbol = linked->builds().front().symbol("解<float>");
  if (!symbol) return 1;
  std::cout << "解<float> is " << *symbol << '\n';
}
