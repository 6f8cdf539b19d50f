// The shared library under load. scripts/test-threads runs `threads` under ThreadSanitizer.
#include <malloc.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include <glyphcc/glyphcc.hpp>

namespace {

using namespace glyphcc;

/// Program `number` has a name and a constant of its own. Some have an error, a macro that needs Clang's
/// preprocessor, or a header that is precompiled.
bool builds_rightly(int number, Options options, bool with_heavy_headers) {
  const std::string constant = std::to_string(700000 + number);
  const std::string name = "θ" + std::to_string(number);
  const bool broken = number % 7 == 3;
  const std::string text =
      std::string(with_heavy_headers && number % 5 == 0 ? "#include <cuda/std/version>\n" : "\n") +
      "#include \"κ.h\"\nextern \"C\" __global__ void " + name +
      "(int* 密度) {\n  *密度 = " + (broken ? "速度" : "κ") + ";\n" +
      (number % 4 == 0 ? "  密度[1] = sizeof TEXT(ωω);\n}\n" : "}\n");
  const std::string header =
      "constexpr int κ = " + constant + ";\n" + (number % 4 == 0 ? "#define TEXT(x) #x\n" : "");
  if (number % 3 == 0) options.targets = {"compute_80", "compute_75"};

  const auto built = build({{{"k.cu", text}}, {{"κ.h", header}}}, options);
  const auto module = built ? Module::load(built->save()) : built;
  if (!module) return false;
  const std::vector<Diagnostic> diagnostics = module->diagnostics();
  if (broken) {
    return module->status() == Status::source_error && diagnostics.size() == 1 &&
           diagnostics[0].place.line == 4 && diagnostics[0].message.find("速度") != std::string::npos;
  }
  for (const Diagnostic& diagnostic : diagnostics) std::cerr << to_string(diagnostic);
  const Build& first = module->builds().front();
  const auto symbol = first.symbol(name);
  return module->ok() && symbol && first.image().find(".entry " + *symbol + '(') != std::string::npos &&
         first.image().find(constant) != std::string::npos;
}

int run_threads() {
  std::string cache = std::filesystem::temp_directory_path() / "glyphcc-stress-XXXXXX";
  if (!mkdtemp(cache.data())) return 2;
  constexpr int programs = 200;
  std::atomic<int> next = 0;
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      if (!default_platform()) return;
      for (int number = next++; number < programs; number = next++) {
        const Options options{.cache = number % 2 == 0 ? cache : "", .isolate = number % 23 == 1};
        if (builds_rightly(number, options, /*with_heavy_headers=*/true)) {
          ++right;
        } else {
          std::cerr << "program " << number << " is wrong\n";
        }
      }
    });
  }
  threads.clear();
  std::filesystem::remove_all(cache);
  std::cout << right << " of " << programs << " programs are right\n";
  return right == programs ? 0 : 1;
}

long resident_kilobytes() {
  malloc_trim(0);
  std::ifstream status("/proc/self/status");
  long kilobytes = 0;
  for (std::string word; status >> word && word != "RssAnon:";) continue;
  status >> kilobytes;
  return kilobytes;
}

int run_memory() {
  constexpr int warm_up = 100;
  constexpr int builds = 1000;
  long before = 0;
  for (int number = 0; number < builds; ++number) {
    if (number == warm_up) before = resident_kilobytes();
    // One target each, which is enough here and quicker.
    if (!builds_rightly(3 * number + 1, {}, /*with_heavy_headers=*/false)) return 1;
  }
  const long after = resident_kilobytes();
  std::cout << before << " kB after " << warm_up << " builds, " << after << " kB after " << builds << '\n';
  return before > 0 && after - before < 4096 ? 0 : 1;
}

}  // namespace

int main(int count, char** words) {
  const std::string mode = count == 2 ? words[1] : "";
  return mode == "threads" ? run_threads() : mode == "memory" ? run_memory() : 2;
}
