// The peer of a cold compile: the least that a program can do to get a cubin or PTX from NVRTC.
//
//     bare_nvrtc LIBRARY SOURCE OUTPUT [OPTION...]
#include <dlfcn.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

int main(int count, char** words) {
  void* library = count < 4 ? nullptr : dlopen(words[1], RTLD_LAZY);
  if (!library) return 2;
  const auto call = [&](const std::string& name, auto... arguments) {
    return reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, name.c_str()))(arguments...);
  };
  std::ifstream input(words[2]);
  const std::string source(std::istreambuf_iterator<char>(input), {});
  void* program = nullptr;
  call("nvrtcCreateProgram", &program, source.c_str(), words[2], 0, nullptr, nullptr);
  const bool failed = call("nvrtcCompileProgram", program, count - 4, words + 4) != 0;

  const std::string getter = failed                                    ? "nvrtcGetProgramLog"
                             : std::string(words[3]).ends_with(".ptx") ? "nvrtcGetPTX"
                                                                       : "nvrtcGetCUBIN";
  size_t size = 0;
  call(getter + "Size", program, &size);
  std::string result(size, '\0');
  call(getter, program, result.data());
  if (failed) {
    std::fputs(result.c_str(), stderr);
  } else {
    std::ofstream(words[3], std::ios::binary) << result;
  }
  return failed ? 1 : 0;
}
