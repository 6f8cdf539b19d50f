// The driver judges the arguments of each call itself, so that result codes are its own.
#include "tools/exec/shim/opencl_calls.h"

#include <bit>
#include <cstring>
#include <span>
#include <unordered_map>

#include "os/fork_safe.h"
#include "tools/exec/shim/helpers.h"
#include "tools/exec/shim/opencl_program.h"

namespace glyphcc::exec {
namespace {

using namespace opencl;

struct Known {
  std::shared_ptr<const OpenClProgram> program;
  std::shared_ptr<const OpenClBuild> build;  ///< Null before the first.
  uint32_t references = 1;                   ///< The program's own; the driver counts its kernels too.
  std::string log, located_log;              ///< The latest that was asked for, of a build as it is.

  [[nodiscard]] Object substitute() const { return build ? build->substitute : nullptr; }
};
using Programs = std::unordered_map<void*, Known>;

/// Never destroyed, since other threads may be building at exit.
auto& programs = *new ForkSafe<Programs>;

/// The result has no `program` if the handle is not of one that was made from source.
Known find(void* handle) {
  return programs.with([&](const Programs& all) {
    const auto found = all.find(handle);
    return found == all.end() ? Known() : found->second;
  });
}

Known find_by_substitute(void* handle) {
  return programs.with([&](const Programs& all) {
    const auto found = std::ranges::find_if(
        all, [&](const Programs::value_type& one) { return one.second.substitute() == handle; });
    return found == all.end() ? Known() : found->second;
  });
}

uint32_t as_number(void* word) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(word)); }

template <class T>
std::span<T> as_list(void* items, void* count) {
  return {static_cast<T*>(items), items ? as_number(count) : 0};
}

/// Answers a `clGet…Info` call whose last three arguments start at `first`.
uintptr_t answer(const InterceptedCall& call, size_t first, const std::string& text) {
  void* value = call.words[first + 1];
  if (value && reinterpret_cast<size_t>(call.words[first]) <= text.size())
    return static_cast<uintptr_t>(invalid_value);
  if (value) std::memcpy(value, text.c_str(), text.size() + 1);
  if (auto* size = static_cast<size_t*>(call.words[first + 2])) *size = text.size() + 1;
  return success;
}

/// The text with which the driver answers such a call; nothing if it refuses.
std::optional<std::string> real_text(InterceptedCall call, size_t first) {
  size_t size = 0;
  call.words[first] = call.words[first + 1] = nullptr;
  call.words[first + 2] = &size;
  if (static_cast<int>(call_real(call)) != success) return {};
  std::string text(size, '\0');
  call.words[first] = reinterpret_cast<void*>(size);  // NOLINT(performance-no-int-to-ptr): It is a word.
  call.words[first + 1] = text.data();
  if (size != 0 && static_cast<int>(call_real(call)) != success) return {};
  return text.substr(0, text.find('\0'));
}

bool may_be_mangled(std::string_view text) {
  for (size_t at = 0; (at = text.find('_', at)) != std::string_view::npos; ++at) {
    const std::string_view escape = text.substr(at + 1, 5);
    if (escape.size() == 5 && contains("uU", escape.substr(0, 1)) &&
        escape.find_first_not_of("0123456789ABCDEF", 1) == std::string_view::npos)
      return true;
  }
  return false;
}

/// The words of `text` that look mangled, as `rgba_u8888` does too.
Strings lookalikes_in(std::string_view text) {
  Strings words;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word));
    if (may_be_mangled(word)) words.emplace_back(word);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  sort_unique(words);
  return words;
}

/// A program that was linked, or made from a binary, may have been rewritten too.
uintptr_t answer_with_names(const InterceptedCall& call, size_t first, const Known& known) {
  const auto text = known.program && !known.substitute() ? std::nullopt : real_text(call, first);
  if (!text || !may_be_mangled(*text)) return call_real(call);
  const std::string restored =
      ask({.kind = known.build ? Request::Kind::restore_names : Request::Kind::restore_likely_names,
           .input = {.name_expressions = known.build ? known.build->ascii_names : lookalikes_in(*text)},
           .subject = *text});
  return answer(call, first, restored.empty() ? *text : restored);
}

uintptr_t create_program(InterceptedCall call) {
  // Where each length counts its NUL, a driver joins the strings and reads only the first.
  std::vector<size_t> lengths;
  for (const char* piece : call.words[2] && call.words[3] ? as_list<const char*>(call.words[2], call.words[1])
                                                          : std::span<const char* const>()) {
    const size_t size = static_cast<const size_t*>(call.words[3])[lengths.size()];
    lengths.push_back(piece && size > 1 && std::string_view(piece, size).find('\0') == size - 1 ? size - 1
                                                                                                : size);
  }
  if (lengths.size() > 1) call.words[3] = lengths.data();
  const uintptr_t result = call_real(call);
  if (result == 0) return result;
  const auto* sizes = static_cast<const size_t*>(call.words[3]);
  OpenClProgram program{binding_to(*call.library), std::bit_cast<Object>(result),
                        static_cast<Object>(call.words[0])};
  for (const char* piece : as_list<const char*>(call.words[2], call.words[1])) {
    const size_t size = sizes ? *sizes++ : 0;
    // Many programs count the final NUL, or all of a buffer.
    const std::string_view text = size == 0 ? piece : std::string_view(piece, size);
    const bool is_wide = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
    program.source += is_wide ? text : text.substr(0, text.find('\0'));
  }
  Known known{std::make_shared<OpenClProgram>(std::move(program))};
  programs.with([&](Programs& all) { std::swap(all[known.program->handle], known); });
  return result;
}

uintptr_t count_reference(const InterceptedCall& call, int change) {
  // The substitute is released with this, outside the lock.
  const Programs::node_type gone = programs.with([&](Programs& all) {
    const auto found = all.find(call.words[0]);
    return found != all.end() && (found->second.references += change) == 0 ? all.extract(found)
                                                                           : Programs::node_type();
  });
  return call_real(call);
}

std::vector<Object> devices_to_build(const InterceptedCall& call, const Known& known, const Input& input) {
  const OpenClProgram& program = *known.program;
  const auto given = as_list<Object>(call.words[2], call.words[1]);
  std::vector<Object> devices(given.begin(), given.end());
  if (devices.empty()) {
    size_t size = 0;
    program.api.call("clGetProgramInfo", program.handle, program_devices, size_t{0}, nullptr, &size);
    devices.resize(size / sizeof(Object));
    program.api.call("clGetProgramInfo", program.handle, program_devices, size, devices.data(), nullptr);
  }
  // A new substitute must serve the devices of the one before too.
  if (!known.substitute() || known.build->request.input.options != input.options) return devices;
  for (Object device : known.build->devices) {
    if (std::ranges::count(devices, device) == 0) devices.push_back(device);
  }
  return devices;
}

uintptr_t build(const InterceptedCall& call, const Known& known, bool only_compiles) {
  const Words& words = call.words;
  const size_t notify = only_compiles ? 7 : 4;
  if ((as_number(words[1]) == 0) != (words[2] == nullptr) || (!words[notify] && words[notify + 1]))
    return call_real(call);
  Input input{
      "<source>", known.program->source, {}, {}, {words[3] ? static_cast<const char*>(words[3]) : ""}};
  const auto names = as_list<const char*>(only_compiles ? words[6] : nullptr, words[4]);
  for (size_t index = 0; index < names.size(); ++index) {
    const Known header = words[5] ? find(static_cast<void**>(words[5])[index]) : Known();
    if (!header.program || !names[index]) return call_real(call);
    input.headers.push_back({names[index], header.program->source});
  }
  OpenClBuild built{.devices = devices_to_build(call, known, input)};
  built.request = {.kind = only_compiles ? Request::Kind::compile_opencl : Request::Kind::build_opencl,
                   .folder = working_folder(),
                   .input = std::move(input)};
  const auto publish = [&] {
    auto shared = std::make_shared<const OpenClBuild>(std::move(built));
    programs.with([&](Programs& all) {
      if (const auto found = all.find(words[0]); found != all.end()) found->second.build.swap(shared);
    });
  };
  if (needs_no_helper(built.request.input)) {
    publish();
    return call_real(call);
  }
  InterceptedCall waiting = call;
  waiting.words[notify] = waiting.words[notify + 1] = nullptr;
  const int result =
      build_through_helper(*known.program, built, [&] { return static_cast<int>(call_real(waiting)); });
  publish();
  if (words[notify] && (result == success || result == build_failure || result == compile_failure))
    reinterpret_cast<void (*)(void*, void*)>(words[notify])(words[0], words[notify + 1]);
  return static_cast<uintptr_t>(result);
}

uintptr_t link(InterceptedCall call) {
  const auto given = as_list<void*>(call.words[5], call.words[4]);
  std::vector<void*> inputs(given.begin(), given.end());
  std::vector<Known> kept;
  for (void*& input : inputs) {
    if (kept.emplace_back(find(input)).substitute()) input = kept.back().substitute();
  }
  if (!inputs.empty()) call.words[5] = static_cast<void*>(inputs.data());
  return call_real(call);
}

uintptr_t build_info(const InterceptedCall& call, const Known& known) {
  constexpr size_t first = 3;
  const uint32_t query = as_number(call.words[2]);
  if (query == program_build_options && known.substitute() && real_text(call, first))
    return answer(call, first, known.build->request.input.options.front());
  if (query != program_build_log) return call_real(call);
  if (!known.build) return answer_with_names(call, first, known);
  const auto log = real_text(call, first);
  if (log && known.substitute()) return answer(call, first, known.build->log);
  if (!log || trim(*log).empty()) return call_real(call);
  if (*log == known.log) return answer(call, first, known.located_log);
  Request request = known.build->request;
  request.kind = Request::Kind::locate_opencl;
  request.original.log = *log;
  std::string located = ask(request);
  if (located.empty()) located = *log;
  programs.with([&](Programs& all) {
    if (const auto found = all.find(call.words[0]); found != all.end())
      std::tie(found->second.log, found->second.located_log) = std::tie(*log, located);
  });
  return answer(call, first, located);
}

uintptr_t create_kernel(InterceptedCall call, const Known& known) {
  const char* name = static_cast<const char*>(call.words[1]);
  if (!name || is_ascii(name) || (known.program && !known.substitute())) return call_real(call);
  if (const uintptr_t kernel = known.program ? 0 : call_real(call)) return kernel;
  std::string mangled = ask({.kind = Request::Kind::mangle_name, .subject = name});
  if (!mangled.empty()) call.words[1] = mangled.data();
  return call_real(call);
}

uintptr_t kernel_info(const InterceptedCall& call, bool is_of_argument) {
  const uint32_t query = as_number(call.words[is_of_argument ? 2 : 1]);
  const bool is_name =
      query == kernel_function_name || query == kernel_arg_name || query == kernel_arg_type_name;
  Object program = nullptr;
  if (is_name || query == kernel_program)
    binding_to(*call.library)
        .call("clGetKernelInfo", call.words[0], kernel_program, sizeof(Object), &program, nullptr);
  if (!program) return call_real(call);
  Known known = find(program);
  if (!known.program) known = find_by_substitute(program);
  if (is_name) return answer_with_names(call, is_of_argument ? 3 : 2, known);
  const uintptr_t result = call_real(call);
  if (known.program && call.words[3] && static_cast<int>(result) == success)
    *static_cast<Object*>(call.words[3]) = known.program->handle;
  return result;
}

/// Programs key the binaries that they keep by the driver's version.
uintptr_t device_info(const InterceptedCall& call) {
  const char* mark = call.library->is_bypassed ? nullptr : getenv(mark_variable);
  const auto text = mark && as_number(call.words[1]) == driver_version ? real_text(call, 2) : std::nullopt;
  const size_t room = call.words[3] ? reinterpret_cast<size_t>(call.words[2]) : SIZE_MAX;
  if (!text || room <= text->size()) return call_real(call);
  return answer(call, 2, concat(*text, ' ', mark).substr(0, room - 1));  // A fixed buffer must still do.
}

}  // namespace

uintptr_t opencl_call(InterceptedCall& call) {
  const std::string_view name = call.name;
  if (name == "clCreateProgramWithSource")
    return call.library->is_bypassed ? call_real(call) : create_program(call);
  if (name == "clGetDeviceInfo") return device_info(call);
  if (name == "clRetainProgram" || name == "clReleaseProgram")
    return count_reference(call, name == "clRetainProgram" ? 1 : -1);
  if (name == "clLinkProgram") return link(call);
  if (name.starts_with("clGetKernel")) return kernel_info(call, name == "clGetKernelArgInfo");

  const Known known = find(call.words[0]);
  if (name == "clBuildProgram" || name == "clCompileProgram")
    return known.program ? build(call, known, name == "clCompileProgram") : call_real(call);
  const uint32_t query = name == "clGetProgramInfo" ? as_number(call.words[1]) : 0;
  // What does not come from a build is the first program's to tell.
  if (known.substitute() && (query == 0 || query > program_source)) call.words[0] = known.substitute();
  if (name == "clGetProgramBuildInfo") return build_info(call, known);
  if (name == "clCreateKernel") return create_kernel(call, known);
  return query == program_kernel_names ? answer_with_names(call, 2, known) : call_real(call);
}

}  // namespace glyphcc::exec
