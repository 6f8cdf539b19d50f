// What NVRTC is known to assume, and what it must be told.
//
// NVRTC is asked about the macros that the user's files name. Those listed here serve the toolkit's headers,
// and a check without NVRTC. A test compares them with NVRTC's.
#include <algorithm>

#include <glyphcc/archs.h>

#include "backends/nvrtc/nvrtc.h"
#include "support/paths.h"

namespace glyphcc {
namespace {

int default_arch(const Toolkit& toolkit) {
  return toolkit.at_least(13) ? 75 : toolkit.at_least(11) ? 52 : 30;
}

std::string prelude(const Toolkit& toolkit, const Flags& flags, const Arch& arch) {
  std::string text;
  const auto define = [&](std::string_view name, const auto& value) {
    text += concat("#define ", name, ' ', value, '\n');
  };
  const int major = toolkit.major == 0 ? 13 : toolkit.major;
  for (const char* name : {"__CUDACC__", "__CUDACC_RTC__", "__LP64__", "__EDG__"}) define(name, 1);
  for (const char* name :
       {"__CUDA_RUNTIME_H__", "__VECTOR_TYPES_H__", "__DRIVER_TYPES_H__", "__HOST_DEFINES_H__"})
    define(name, "");
  define("__CUDA_ARCH__", arch.version * 10);
  define("__CUDACC_VER_MAJOR__", major);
  define("__CUDACC_VER_MINOR__", toolkit.minor);
  define("CUDART_VERSION", major * 1000 + toolkit.minor * 10);
  if (toolkit.at_least(11, 5)) {
    define("__CUDA_ARCH_LIST__", arch.version * 10);
    define("__NVCC_DIAG_PRAGMA_SUPPORT__", 1);
  }
  if (arch.suffix == 'a') define(concat("__CUDA_ARCH_FEAT_SM", arch.version, "_ALL"), 1);
  if (arch.suffix == 'a' && toolkit.at_least(12, 9)) define("__CUDA_ARCH_SPECIFIC__", arch.version * 10);
  if (arch.suffix != 0 && toolkit.at_least(12, 9)) define("__CUDA_ARCH_FAMILY_SPECIFIC__", arch.version * 10);
  if (flags.standard.empty() && !toolkit.at_least(12))
    text += "#undef __cplusplus\n#define __cplusplus 199711L\n";
  if (flags.relocatable) define("__CUDACC_RDC__", 1);
  if (flags.passes({"-G", "--device-debug"})) define("__CUDACC_DEBUG__", 1);
  if (flags.passes({"-ewp", "--extensible-whole-program"})) define("__CUDACC_EWP__", 1);
  if (flags.passes({"-device-int128", "--device-int128"})) {
    define("__CUDACC_RTC_INT128__", 1);
    define("__SIZEOF_INT128__", 16);
  }
  // These are defined, but an expansion that is written out should leave their meaning to NVRTC.
  for (const char* name :
       {"NULL", "__device__", "__host__", "__global__", "__shared__", "__constant__", "__managed__",
        "__forceinline__", "__align__", "__launch_bounds__", "__CUDACC_VER_BUILD__", "__EDG_VERSION__",
        "__USE_FAST_MATH__", "__CUDART_API_VERSION", "va_start", "va_arg", "va_end"}) {
    text += concat("#ifndef ", name, "\n#define ", name, ' ', name, "\n#endif\n");
  }
  return text +
         "#undef __COUNTER__\n#ifdef NDEBUG\n#define assert(e) (static_cast<void>(0))\n#else\n"
         "#define assert(e) ((e) ? static_cast<void>(0) : __assertfail(#e, __FILE__, __LINE__, "
         "__PRETTY_FUNCTION__, sizeof(char)))\n"
         "#endif\n";
}

}  // namespace

Environment nvrtc_environment(const Toolkit& toolkit, const Flags& flags, std::string_view arch) {
  const auto parsed = Arch::parse(arch);
  Environment environment{
      .toolkit_dirs = toolkit.include_dirs,
      .prelude = prelude(toolkit, flags, parsed ? *parsed : Arch{.version = default_arch(toolkit)}),
      .stand_ins = true,
      .hide_cxx_stand_ins = !toolkit.at_least(12, 6) && !toolkit.borrowed_headers,
      .may_expand = true};
  const std::string standard = !flags.standard.empty() ? flags.standard
                               : toolkit.at_least(12)  ? "c++17"
                                                       : "c++11";
  environment.trigraphs = standard == "c++03" || standard == "c++11" || standard == "c++14";
  if (environment.trigraphs || standard == "c++20" || standard == "c++23") environment.standard = standard;
  return environment;
}

Strings toolkit_search_path(const Toolkit& toolkit, const Flags& flags) {
  Strings folders = flags.include_dirs;
  extend(folders, flags.system_dirs);
  std::erase_if(folders, [&](const std::string& folder) {
    const std::string real = real_path(folder);
    const auto holds = [&](const std::string& root) { return is_within(real, real_path(root)); };
    const auto is = [&](const std::string& root) { return real == real_path(root); };
    return std::ranges::none_of(toolkit.include_dirs, holds) || std::ranges::any_of(toolkit.include_dirs, is);
  });
  for (std::string& folder : folders) folder = absolute_path(folder);
  extend(folders, toolkit.include_dirs);
  return folders;
}

Strings nvrtc_options(const Toolkit& toolkit, const Flags& flags, const Unit& unit,
                      const Assembly& assembly) {
  Strings options = assembly.macro_options;
  if (unit.uses_external) {
    for (const std::string& folder : toolkit_search_path(toolkit, flags)) options.push_back("-I" + folder);
    // CUDA 13's libcu++ would include a <cuda_fp8.h> that NVRTC 12 cannot compile.
    if (toolkit.borrowed_headers && !toolkit.at_least(13))
      options.emplace_back("-DCCCL_DISABLE_NVFP8_SUPPORT");
  }
  for (const std::string& name : assembly.forced_includes) options.push_back("--pre-include=" + name);
  if (!flags.standard.empty()) options.push_back("-std=" + flags.standard);
  extend(options, flags.passed);
  return options;
}

bool needs_stdint_first(std::string_view log) { return contains(log, "a CUDA header has made int64_t"); }

Strings nvrtc_process_environment(const Toolkit& toolkit) {
  // NVRTC 10 asks for libnvrtc-builtins.so by that name, which only the search path can answer.
  if (toolkit.at_least(11)) return {};
  const std::string before = environment("LD_LIBRARY_PATH");
  return {concat("LD_LIBRARY_PATH=", parent_path(toolkit.library), before.empty() ? "" : ":", before)};
}

}  // namespace glyphcc
