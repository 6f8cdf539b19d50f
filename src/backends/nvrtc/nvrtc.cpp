#include "backends/nvrtc/nvrtc.h"

#include <algorithm>
#include <clocale>
#include <map>
#include <mutex>

#include <glyphcc/archs.h>
#include <llvm/ADT/ScopeExit.h>

#include "support/hash.h"
#include "support/shared_library.h"

namespace glyphcc {
namespace {

// The part of nvrtc.h that every version shares. Declaring it here keeps CUDA out of the build.
using Program = struct OpaqueProgram*;
enum NvrtcResult : int {
  success = 0,
  out_of_memory = 1,
  invalid_option = 5,
  compilation = 6,
  builtin_failure = 7
};

struct Nvrtc {
  SharedLibrary library;
  NvrtcInfo info;

  /// A function that this version lacks gives -1.
  template <class... Arguments>
  int call(const std::string& name, Arguments... arguments) const {
    const auto function = library.find<int(Arguments...)>(("nvrtc" + name).c_str());
    return function ? function(arguments...) : -1;
  }

  std::string fetch(Program program, const std::string& what) const {
    size_t size = 0;
    call("Get" + what + "Size", program, &size);
    std::string bytes(size, '\0');
    if (size != 0) call("Get" + what, program, bytes.data());
    return bytes;
  }

  [[nodiscard]] bool at_least(int major, int minor = 0) const {
    return std::pair(info.major, info.minor) >= std::pair(major, minor);
  }
  [[nodiscard]] std::string name() const { return concat("NVRTC ", info.major, '.', info.minor); }
};

Result<const Nvrtc*> load(const std::string& path) {
  static std::mutex mutex;
  static auto& loaded =
      *new std::map<std::string, Nvrtc>;  // Never destroyed: other threads may be compiling.
  const std::scoped_lock lock(mutex);
  if (const auto known = loaded.find(path); known != loaded.end()) return &known->second;

  // NVRTC opens this by name, and would not find the one beside it.
  const std::string builtins = find_beside({path}, "libnvrtc-builtins");
  if (!builtins.empty()) std::ignore = SharedLibrary::open(builtins);
  const auto library = SharedLibrary::open(path);
  if (!library)
    return Error{concat("cannot load NVRTC: ", library.error().message, "; name another with --nvrtc")};
  Nvrtc nvrtc{*library};
  if (nvrtc.call("Version", &nvrtc.info.major, &nvrtc.info.minor) != success) {
    return Error{
        concat("'", path, "' is not NVRTC; give --nvrtc the path of libnvrtc.so or of a CUDA toolkit")};
  }
  if (int count = 0; nvrtc.call("GetNumSupportedArchs", &count) == success && count > 0) {
    nvrtc.info.archs.resize(count);
    nvrtc.call("GetSupportedArchs", nvrtc.info.archs.data());
  } else {  // Before 11.2.
    nvrtc.info.archs = {30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75};
    if (nvrtc.at_least(11)) nvrtc.info.archs.push_back(80);
  }
  return &loaded.emplace(path, std::move(nvrtc)).first->second;
}

Error unknown_arch(const Nvrtc& nvrtc, std::string_view arch) {
  Strings names;
  for (const int version : nvrtc.info.archs) names.push_back(concat("sm_", version));
  return {concat(nvrtc.name(), " does not know the architecture '", arch, "'; use one of ", join(names, ", "),
                 ", or compute_NN for PTX alone")};
}

Result<Arch> choose_arch(const Nvrtc& nvrtc, const CompileRequest& request) {
  Arch arch{request.format == Format::cubin ? Arch::Kind::sm : Arch::Kind::compute,
            nvrtc.at_least(13)   ? nvrtc.info.archs.front()
            : nvrtc.at_least(11) ? 52
                                 : 30};
  if (!request.arch.empty()) {
    const auto parsed = Arch::parse(request.arch);
    if (!parsed || std::ranges::count(nvrtc.info.archs, parsed->version) == 0)
      return unknown_arch(nvrtc, request.arch);
    arch = *parsed;
  }
  if (request.format == Format::cubin && !nvrtc.at_least(11, 1)) {
    return Error{concat(nvrtc.name(), " makes only PTX; name a newer one with --nvrtc")};
  }
  if (request.format == Format::cubin && arch.kind != Arch::Kind::sm) {
    arch.kind = Arch::Kind::sm;
    return Error{
        concat("a cubin needs a real architecture; use -arch=", arch.name(), " in place of ", request.arch)};
  }
  if (arch.kind == Arch::Kind::lto || !nvrtc.at_least(11, 1)) arch.kind = Arch::Kind::compute;
  return arch;
}

Strings all_options(const Nvrtc& nvrtc, const CompileRequest& request, const Arch& arch) {
  Strings options = request.options;
  const auto lacks = [&](std::string_view part) {
    return std::ranges::none_of(request.options, [&](const std::string& option) {
      return !option.starts_with("-D") && !option.starts_with("-I") && contains(option, part);
    });
  };
  options.push_back("-arch=" + arch.name());
  if (request.relocatable) options.emplace_back("-rdc=true");
  if (request.format == Format::ltoir && lacks("-dlto") && lacks("-dlink-time-opt"))
    options.emplace_back("-dlto");
  // Without a seed, unnamed namespaces get other names on each run. Units that may be linked need different
  // ones.
  if (nvrtc.at_least(12, 8) && lacks("-frandom-seed")) {
    const bool may_be_linked = request.relocatable || request.format == Format::ltoir;
    options.push_back("-frandom-seed=" + (may_be_linked ? "g" + digest(request.main.name + request.main.text +
                                                                       join(request.options, "\n"))
                                                        : "glyphcc"));
  }
  if (request.no_cache && nvrtc.at_least(12, 9)) options.emplace_back("--no-cache");
  if (!request.pch_dir.empty() && nvrtc.at_least(12, 8) && lacks("-pch")) {
    extend(options, {"--pch", "--pch-dir=" + request.pch_dir, "--pch-messages=false"});
  }
  return options;
}

/// NVRTC echoes a whole line for each error in it, however long. The caret below is all that is needed.
std::string without_long_echoes(std::string_view log) {
  constexpr size_t longest = 4096;
  std::string out;
  for (const std::string_view line : split(log.substr(0, log.find('\0')), '\n')) {
    const bool is_echo = line.size() > longest && line.starts_with("  ") && trim(line) != "^";
    out.append(is_echo ? "  ..." : line) += '\n';
  }
  return out;
}

Error refusal(const Nvrtc& nvrtc, const Arch& arch, int result, std::string_view log) {
  std::string_view line = trim(log.substr(0, log.find('\n')));
  consume(line, "nvrtc: error: ");
  if (result == out_of_memory || contains(log, "error: out of memory")) {
    return {nvrtc.name() + " ran out of memory; raise the limit with --max-memory", Status::compiler_failure};
  }
  if (result == builtin_failure) {
    return {concat(nvrtc.name(),
                   " cannot load libnvrtc-builtins; put the toolkit's library folder in LD_LIBRARY_PATH")};
  }
  if (contains(line, "--gpu-architecture")) return unknown_arch(nvrtc, arch.name());
  if (contains(line, "--std"))
    return {concat(nvrtc.name(), " does not know this -std; use c++11, c++14, c++17 or c++20")};
  if (result == invalid_option || result == compilation) {
    return {concat(nvrtc.name(), " refuses an option: ", line, "; see --help")};
  }
  return {concat(nvrtc.name(), " failed with result ", result, line.empty() ? "" : ": ", line),
          Status::compiler_failure};
}

Result<> compile(const Nvrtc& nvrtc, const CompileRequest& request, CompileReply& reply) {
  auto arch = choose_arch(nvrtc, request);
  if (!arch) return arch.error();
  Program program = nullptr;
  int result = nvrtc.call("CreateProgram", &program, request.main.text.c_str(), request.main.name.c_str(),
                          static_cast<int>(request.headers.size()),
                          c_strings(request.headers, &NamedText::text).data(),
                          c_strings(request.headers, &NamedText::name).data());
  if (result != success) return refusal(nvrtc, *arch, result, {});
  const llvm::scope_exit destroy([&] { nvrtc.call("DestroyProgram", &program); });
  for (const std::string& name : request.name_expressions)
    nvrtc.call("AddNameExpression", program, name.c_str());

  const Strings options = all_options(nvrtc, request, *arch);
  result = nvrtc.call("CompileProgram", program, static_cast<int>(options.size()), c_strings(options).data());
  reply.log = without_long_echoes(nvrtc.fetch(program, "ProgramLog"));
  if (result == compilation && !reply.log.starts_with("Command-line error") &&
      !contains(reply.log, "error: out of memory")) {
    reply.status = Status::source_error;
    return {};
  }
  if (result != success) return refusal(nvrtc, *arch, result, reply.log);

  if (request.format == Format::ltoir) {
    reply.image = nvrtc.fetch(program, nvrtc.at_least(12) ? "LTOIR" : "NVVM");
  } else {
    reply.image = nvrtc.fetch(program, request.format == Format::cubin ? "CUBIN" : "PTX");
    if (request.format == Format::ptx && reply.image.ends_with('\0')) reply.image.pop_back();
  }
  arch->kind = request.format == Format::cubin ? Arch::Kind::sm
               : request.format == Format::ptx ? Arch::Kind::compute
                                               : Arch::Kind::lto;
  reply.arch = arch->name();
  for (const std::string& name : request.name_expressions) {
    const char* lowered = nullptr;
    nvrtc.call("GetLoweredName", program, name.c_str(), &lowered);
    reply.lowered_names.emplace_back(lowered ? lowered : "");
  }
  return {};
}

}  // namespace

CompileReply compile_with_nvrtc(const CompileRequest& request) {
  const auto nvrtc = load(request.compiler);
  if (!nvrtc) return {nvrtc.error().status, nvrtc.error().message};
  // Up to 12.0 NVRTC resets the whole process's LC_NUMERIC. Those versions compile one at a time anyway.
  static std::mutex locale_mutex;
  std::unique_lock lock(locale_mutex, std::defer_lock);
  if (!(*nvrtc)->at_least(12, 1)) lock.lock();
  const std::string numeric = lock ? std::setlocale(LC_NUMERIC, nullptr) : "";

  CompileReply reply;
  if (const auto done = compile(**nvrtc, request, reply); !done)
    reply = {done.error().status, done.error().message};
  if (lock) std::setlocale(LC_NUMERIC, numeric.c_str());
  return reply;
}

Result<NvrtcInfo> query_nvrtc(const std::string& library) {
  const auto nvrtc = load(library);
  if (!nvrtc) return nvrtc.error();
  return (*nvrtc)->info;
}

}  // namespace glyphcc
