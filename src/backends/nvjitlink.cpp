#include "backends/nvjitlink.h"

#include <algorithm>

#include <llvm/ADT/ScopeExit.h>

#include "backends/nvrtc/toolkit.h"
#include "support/shared_library.h"

namespace glyphcc {
namespace {

// From nvJitLink.h.
using Handle = struct OpaqueLinker*;
enum Input : int { cubin = 1, ptx = 2, ltoir = 3, library = 6 };
constexpr int unrecognized_option = 1;

template <class... Arguments>
int call(const SharedLibrary& linker, std::string_view name, Arguments... arguments) {
  auto function = linker.find<int(Arguments...)>(concat("nvJitLink", name).c_str());
  // The first releases have only numbered names.
  if (!function) function = linker.find<int(Arguments...)>(concat("__nvJitLink", name, "_12_0").c_str());
  return function ? function(arguments...) : -1;
}

std::string fetch(const SharedLibrary& linker, Handle handle, std::string_view what) {
  size_t size = 0;
  call(linker, concat("Get", what, "Size"), handle, &size);
  std::string bytes(size, '\0');
  if (size != 0) call(linker, concat("Get", what), handle, bytes.data());
  return bytes;
}

std::string fetch_log(const SharedLibrary& linker, Handle handle, std::string_view what) {
  std::string log = handle ? fetch(linker, handle, what) : "";
  std::erase(log, '\0');
  return log.empty() || log.ends_with('\n') ? log : log + '\n';
}

Input kind_of(std::string_view bytes) {
  if (bytes.starts_with("\177ELF")) return cubin;
  return is_ltoir(bytes) ? ltoir : bytes.starts_with("!<arch>") ? library : ptx;
}

}  // namespace

bool is_ltoir(std::string_view bytes) { return bytes.starts_with("\xED\x43\x4E\x7F"); }

Result<std::string> find_nvjitlink(std::string_view choice) {
  const auto toolkit = find_toolkit(choice);
  if (!toolkit) return toolkit.error();
  std::string library = find_beside(*toolkit, "libnvJitLink");
  if (!library.empty()) return library;
  return Error{
      concat("linking needs nvJitLink, which is not beside '", toolkit->library,
             "'; install CUDA 12 or later or conda-forge's libnvjitlink, or name another toolkit with "
             "--nvrtc")};
}

Strings nvjitlink_options(const Flags& flags) {
  Strings options;
  for (std::string_view word : flags.passed) {
    if (word.starts_with("--")) word.remove_prefix(1);
    if (word == "-dlto" || word == "-dlink-time-opt") continue;  // The inputs tell.
    if (word == "-use_fast_math") {
      extend(options, {"-ftz=1", "-prec-div=0", "-prec-sqrt=0", "-fma=1"});
    } else if (word == "-G" || word == "-device-debug") {
      options.emplace_back("-g");
    } else if (word == "-generate-line-info") {
      options.emplace_back("-lineinfo");
    } else if (consume(word, "-ptxas-options=") || consume(word, "-Xptxas=")) {
      options.push_back(concat("-Xptxas=", word));
    } else {
      options.push_back(
          replace_all(replace_all(replace_all(word, "-fmad=", "-fma="), "=true", "=1"), "=false", "=0"));
    }
  }
  for (const std::string& word : flags.nvcc_only) {
    if (word.size() == 3 && word.starts_with("-O")) options.push_back(word);
  }
  return options;
}

CompileReply link_with_nvjitlink(const LinkRequest& request) {
  const auto linker = SharedLibrary::open(request.linker);
  if (!linker) return {Status::bad_request, "cannot load nvJitLink: " + linker.error().message};
  const std::string arch = "-arch=" + request.arch;
  std::vector<const char*> options{arch.c_str()};
  for (const std::string& option : request.options) options.push_back(option.c_str());
  if (std::ranges::any_of(request.inputs, is_ltoir, &NamedText::text)) options.push_back("-lto");

  Handle handle = nullptr;
  int result = call(*linker, "Create", &handle, static_cast<uint32_t>(options.size()), options.data());
  const llvm::scope_exit destroy([&] {
    if (handle) call(*linker, "Destroy", &handle);
  });
  if (result != 0) {
    const std::string log = fetch_log(*linker, handle, "ErrorLog");
    const std::string_view reason = trim(std::string_view(log).substr(log.find(':') + 1));
    return {Status::bad_request,
            concat("nvJitLink refuses ", result == unrecognized_option ? "an option" : arch, ": ",
                   reason.empty() ? concat("result ", result) : reason)};
  }
  for (const auto& [name, bytes] : request.inputs) {
    const Input kind = kind_of(bytes);
    if (result == 0)
      result = call(*linker, "AddData", handle, kind, bytes.c_str(), bytes.size() + (kind == ptx ? 1 : 0),
                    name.c_str());
  }
  if (result == 0) result = call(*linker, "Complete", handle);
  CompileReply reply{.status = result == 0 ? Status::ok : Status::source_error,
                     .log = fetch_log(*linker, handle, "ErrorLog") + fetch_log(*linker, handle, "InfoLog"),
                     .arch = request.arch};
  if (result == 0) reply.image = fetch(*linker, handle, "LinkedCubin");
  return reply;
}

}  // namespace glyphcc
