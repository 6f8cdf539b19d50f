// The steps that compile and link through an OpenCL driver.
#include <algorithm>

#include "compilers/header_files.h"
#include "compilers/opencl/api.h"
#include "compilers/opencl/builder.h"
#include "compilers/opencl/opencl.h"

namespace glyphcc {
namespace {

using namespace opencl;

constexpr uint32_t executable_binary = 4;

/// A context on one device, and the programs made in it. It is not kept, since it holds a GPU's memory.
class Session {
 public:
  explicit Session(const Api& api) : api_(api) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    builder_.reset();
    if (context_) api_.call("clReleaseContext", context_);
  }

  Result<> open(const std::string& target) {
    for (size_t p = 0; p < api_.platforms.size(); ++p) {
      for (size_t d = 0; d < api_.platforms[p].devices.size(); ++d) {
        if (target == concat(opencl_target_prefix, p, ':', d)) device_ = api_.platforms[p].devices[d];
      }
    }
    if (!device_) return Error{concat("there is no OpenCL device '", target, "'; see 'glyphcc platforms'")};
    context_ = api_.call<Object>("clCreateContext", nullptr, 1U, &device_, nullptr, nullptr, &code_);
    if (!context_) return Error{concat("the OpenCL device ", target, " cannot be used: error ", +code_)};
    reply_.target = Target::named(target);
    builder_ = std::make_unique<Builder>(api_, context_, std::vector{device_});
    return {};
  }

  Result<Reply> compile(const CompileRequest& request) {
    const std::string options = join(request.options, " ");
    if (request.relocatable)
      return finish(builder_->compile(request.main.text, request.headers, options), !request.needs_no_image);
    const HeaderFolder folder(request.headers);
    if (!folder.written) return folder.written.error();
    return finish(builder_->build(request.main.text, folder.path(), options), !request.needs_no_image);
  }

  Result<Reply> link(const LinkRequest& request) {
    std::vector<Object> inputs;
    for (const auto& [name, bytes] : request.inputs) {
      inputs.push_back(builder_->from_binary(bytes));
      if (!inputs.back()) return Error{concat(name, " is not a binary for ", request.linker)};
      if (is_executable(inputs.back()) && !request.only_load)
        return Error{concat(name, " is linked already; compile it with -rdc")};
    }
    if (!request.only_load) return finish(builder_->link(inputs, join(request.options, " ")), true);
    return finish(is_executable(inputs.front()) ? builder_->build(inputs.front(), "") : inputs.front(), true);
  }

 private:
  bool is_executable(Object program) const {
    uint32_t type = 0;
    api_.call("clGetProgramBuildInfo", program, device_, program_binary_type, sizeof type, &type, nullptr);
    return type == executable_binary;
  }

  void fetch_image(Object program) {
    size_t size = 0;
    code_ = api_.call("clGetProgramInfo", program, program_binary_sizes, sizeof size, &size, nullptr);
    reply_.image.resize(size);
    char* data = reply_.image.data();
    if (size != 0)
      code_ = api_.call("clGetProgramInfo", program, program_binaries, sizeof(char*), &data, nullptr);
  }

  Result<Reply> finish(Object program, bool with_image) {
    code_ = builder_->code;
    reply_.log = builder_->log;
    if (code_ == success) {
      if (with_image) fetch_image(program);
      if (is_executable(program))
        reply_.kernels = items(api_.text("clGetProgramInfo", program, program_kernel_names), ';');
      std::ranges::sort(reply_.kernels);
    }
    const std::string_view reason = trim(std::string_view(reply_.log).substr(0, reply_.log.find('\n')));
    switch (code_) {
      case success: break;
      case build_failure:
      case compile_failure:
      case link_failure: reply_.accepted = false; break;
      case invalid_build_options:
      case invalid_compiler_options:
      case invalid_linker_options:
        return Error{concat("the OpenCL compiler refuses an option", reason.empty() ? "" : ": ", reason)};
      case compiler_not_available:
      case linker_not_available:
        return Error{concat(reply_.target.name, " has no compiler; choose another with --device")};
      default:
        return Error{
            concat("the OpenCL compiler failed with error ", +code_, reason.empty() ? "" : ": ", reason),
            Status::compiler_failure};
    }
    return std::move(reply_);
  }

  const Api& api_;
  Object device_ = nullptr;
  Object context_ = nullptr;
  std::unique_ptr<Builder> builder_;
  opencl::Code code_ = success;  ///< Of the latest call.
  Reply reply_;
};

Result<Reply> in_session(const std::string& target, const auto& work) {
  const auto& api = Api::get();
  if (!api) return api.error();
  Session session(*api);
  const auto opened = session.open(target);
  return opened ? work(session) : opened.error();
}

}  // namespace

constexpr Step<CompileRequest, Reply> opencl_compile_step{
    "the OpenCL compiler", [](const CompileRequest& request) {
      return in_session(request.compiler, [&](Session& session) { return session.compile(request); });
    }};

constexpr Step<LinkRequest, Reply> opencl_link_step{
    "the OpenCL linker", [](const LinkRequest& request) {
      return in_session(request.linker, [&](Session& session) { return session.link(request); });
    }};

}  // namespace glyphcc
