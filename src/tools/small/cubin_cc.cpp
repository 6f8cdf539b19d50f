// The command line of Blender's cycles_cubin_cc, put into the words of `compile`.
#include "cli/command.h"
#include "compilers/nvrtc/nvrtc.h"

namespace glyphcc::cli {
namespace {

constexpr OptionInfo options[] = {
    {Option::arch, "-target", Form::apart},
    {Option::name, "-i", Form::apart},
    {Option::output, "-o", Form::apart},
    {Option::other, "-m", Form::apart},
    {Option::nvrtc, "-cuda-toolkit-dir", Form::apart},
    {Option::include_dir, "-I", Form::verbatim},
    {Option::define, "-D", Form::verbatim},
    {Option::fast_math, "--use_fast_math", Form::flag},
    {Option::device_stage, "-ptx", Form::flag},
    {Option::verbose, "-v", Form::flag},
};

Result<Arguments> read_request(const Strings& words) {
  using enum Option;
  auto request = fully_understood(CommandDialect({options}, {}).read(words));
  if (!request) return request;
  if (const auto stray = request->last(input))
    return Error{concat("unknown option '", *stray, "'; see --help")};
  for (const Option id : {arch, name, output}) {
    if (request->last(id).value_or("").empty()) return Error{"-target, -i and -o are required; see --help"};
  }
  if (const std::string target = *request->last(arch); !is_digit(target.front()))
    return Error{concat("'", target, "' is not a value of -target; give a number, such as 75 for sm_75")};
  const std::string bits = request->last(other).value_or("64");
  if (bits == "32") return Error{"NVRTC makes only 64-bit code on a 64-bit host; use -m 64"};
  if (bits != "64") return Error{concat("'", bits, "' is not a value of -m; use 64")};
  return request;
}

Result<Arguments> translate(const Arguments& request) {
  using enum Option;
  const std::string folder = request.last(nvrtc).value_or("");
  const auto toolkit = find_toolkit(folder);
  if (!toolkit) {
    if (folder.empty()) return toolkit.error();
    return Error{concat("no NVRTC in '", folder, "'; give -cuda-toolkit-dir the folder of a CUDA toolkit")};
  }
  const auto info =
      toolkit->major != 0 ? NvrtcInfo{toolkit->major, toolkit->minor} : query_nvrtc(toolkit->library);
  if (!info) return info.error();
  const bool ptx = request.has(device_stage);
  const auto make = Argument::make;
  Arguments arguments{
      {make(input, {}, request.last(name)), make(emit, "--emit", ptx ? "ptx" : "cubin"),
       make(arch, "-arch", (ptx ? "compute_" : "sm_") + *request.last(arch)),
       make(nvrtc, "--nvrtc", toolkit->library), make(backend, "--backend", "nvrtc"),
       make(no_nvcc, "--no-nvcc", {}), make(language, "-x", "cu"), make(standard, "-std", "c++11"),
       make(nvrtc_only, "-default-device", {}), make(define, "-D", "CYCLES_CUBIN_CC"),
       make(define, "-D", concat("__KERNEL_CUDA_VERSION__=", 10 * info->major + info->minor))}};
  for (const Argument& argument : request.all) {
    if (is_one_of(argument.id, {output, include_dir, define, fast_math, verbose}))
      arguments.all.push_back(argument);
  }
  return arguments;
}

int run_cubin_cc(const Strings& words) {
  using enum Option;
  const auto request = read_request(words);
  const auto arguments = request ? translate(*request) : request.error();
  return (arguments ? compile_command.run(*arguments) : fail(arguments.error())) == 0 ? 0 : 1;
}

}  // namespace

constexpr CommandInfo cubin_cc_command{
    "cubin-cc",
    "-target N -i FILE -o OUT [OPTION...]",
    "Compile with the flags of Blender's cycles_cubin_cc",
    R"(A link to glyphcc named cycles_cubin_cc does the same. Any failure is status 1.

options:
  -target N                 the architecture: 75 for sm_75
  -i FILE                   the source
  -o OUT                    the cubin to write
  -I DIR                    search DIR for headers
  -D NAME[=VALUE]           define a macro
  -m 64                     the size of a pointer
  -ptx                      write PTX instead
  -v                        show what the compiler is given
  --use_fast_math           trade precision for speed
  -cuda-toolkit-dir DIR     the toolkit whose NVRTC is used

example:
  glyphcc cubin-cc -target 75 -i kernel.cu -o kernel_sm_75.cubin -I .. --use_fast_math
)",
    0,
    nullptr,
    run_cubin_cc};

}  // namespace glyphcc::cli
