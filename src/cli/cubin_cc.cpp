// The command line of Blender's cycles_cubin_cc, put into the words of `compile`.
#include <algorithm>

#include "backends/nvrtc/nvrtc.h"
#include "cli/command.h"

namespace glyphcc::cli {
namespace {

struct Request {
  std::string target, input, output, toolkit;
  std::string bits = "64";
  bool ptx = false;
  bool verbose = false;
  std::vector<Argument> passed;
};

Result<Request> read_request(const Strings& words) {
  Request request;
  const std::pair<std::string_view, std::string*> values[] = {{"-target", &request.target},
                                                              {"-i", &request.input},
                                                              {"-o", &request.output},
                                                              {"-m", &request.bits},
                                                              {"-cuda-toolkit-dir", &request.toolkit}};
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto* value = std::ranges::find_if(values, [&](const auto& one) { return one.first == word; });
    const bool apart = value != std::end(values) || word == "-I" || word == "-D";
    if (apart && ++i == words.size())
      return Error{concat("the option '", word, "' needs a value; see --help")};
    if (value != std::end(values)) {
      *value->second = words[i];
    } else if (word.starts_with("-I") || word.starts_with("-D")) {
      request.passed.push_back({word[1] == 'I' ? Option::include_dir : Option::define, word.substr(0, 2),
                                apart ? words[i] : word.substr(2)});
    } else if (word == "--use_fast_math") {
      request.passed.push_back({Option::unknown, word});
    } else if (word == "-ptx" || word == "-v") {
      (word == "-v" ? request.verbose : request.ptx) = true;
    } else {
      return Error{concat("unknown option '", word, "'; see --help")};
    }
  }
  if (request.target.empty() || request.input.empty() || request.output.empty())
    return Error{"-target, -i and -o are required; see --help"};
  if (!is_digit(request.target.front()))
    return Error{
        concat("'", request.target, "' is not a value of -target; give a number, such as 75 for sm_75")};
  if (request.bits == "32") return Error{"NVRTC makes only 64-bit code on a 64-bit host; use -m 64"};
  if (request.bits != "64") return Error{concat("'", request.bits, "' is not a value of -m; use 64")};
  return request;
}

Result<Arguments> translate(const Request& request) {
  const auto toolkit = find_toolkit(request.toolkit);
  if (!toolkit) {
    if (request.toolkit.empty()) return toolkit.error();
    return Error{
        concat("no NVRTC in '", request.toolkit, "'; give -cuda-toolkit-dir the folder of a CUDA toolkit")};
  }
  const auto info =
      toolkit->major != 0 ? NvrtcInfo{toolkit->major, toolkit->minor} : query_nvrtc(toolkit->library);
  if (!info) return info.error();
  using enum Option;
  Arguments arguments{{{input, {}, request.input},
                       {output, "-o", request.output},
                       {emit, "--emit", request.ptx ? "ptx" : "cubin"},
                       {arch, "-arch", (request.ptx ? "compute_" : "sm_") + request.target},
                       {nvrtc, "--nvrtc", toolkit->library},
                       {backend, "--backend", "nvrtc"},
                       {language, "-x", "cu"},
                       {standard, "-std", "c++11"},
                       {unknown, "-default-device"},
                       {define, "-D", "CYCLES_CUBIN_CC"},
                       {define, "-D", concat("__KERNEL_CUDA_VERSION__=", 10 * info->major + info->minor)}}};
  extend(arguments.all, request.passed);
  if (request.verbose) arguments.all.push_back({verbose, "-v"});
  return arguments;
}

int run_cubin_cc(const Strings& words) {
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
