// The calls of OpenCL that build one program.
#include "compilers/opencl/builder.h"

#include <future>

#include "base/strings.h"
#include "os/system.h"

namespace glyphcc::opencl {

Builder::~Builder() {
  for (Object program : programs_) api_.call("clReleaseProgram", program);
}

Object Builder::keep(Object program) {
  if (program) programs_.push_back(program);
  return program;
}

Object Builder::from_source(const std::string& source) {
  const char* text = source.empty() ? "\n" : source.c_str();
  if (code != success) return nullptr;
  return keep(api_.call<Object>("clCreateProgramWithSource", context_, 1U, &text, nullptr, &code));
}

Object Builder::from_binary(const std::string& bytes) {
  const size_t size = bytes.size();
  const char* data = bytes.data();
  return keep(api_.call<Object>("clCreateProgramWithBinary", context_, 1U, devices_.data(), &size, &data,
                                nullptr, &code));
}

Object Builder::compile(Object program, const std::vector<Object>& headers, std::vector<const char*>& names,
                        const std::string& options) {
  if (code != success) return nullptr;
  code = api_.call("clCompileProgram", program, device_count(), devices_.data(), options.c_str(),
                   static_cast<uint32_t>(headers.size()), headers.empty() ? nullptr : headers.data(),
                   names.empty() ? nullptr : names.data(), nullptr, nullptr);
  add_log(program);
  return program;
}

Object Builder::build(const std::string& source, const std::string& header_folder,
                      const std::string& options) {
  Object program = from_source(source);
  if (!program || header_folder.empty()) return program ? build(program, options) : nullptr;
  // PoCL cannot take a blank, and a driver's cache needs the same name each time.
  const FolderAlias folder(header_folder);
  build(program, concat("-I", folder.path, ' ', options));
  return program;
}

Object Builder::build(Object program, const std::string& options) {
  code = api_.call("clBuildProgram", program, device_count(), devices_.data(), options.c_str(), nullptr,
                   nullptr);
  add_log(program);
  return program;
}

Object Builder::link(const std::vector<Object>& inputs, const std::string& options) {
  using Callback = void (*)(Object, void*);
  const auto attempt = [&](Callback callback, void* data) {
    return keep(api_.call<Object>("clLinkProgram", context_, device_count(), devices_.data(), options.c_str(),
                                  static_cast<uint32_t>(inputs.size()), inputs.data(), callback, data,
                                  &code));
  };
  Object linked = attempt(nullptr, nullptr);
  if (linked) add_log(linked);
  if (linked || code != link_failure) return linked;

  // PoCL shows a program that fails to link, and so its log, only to a callback.
  struct Listener {
    Builder* builder;
    std::promise<void> heard;
  } listener{this};
  const Callback listen = [](Object program, void* data) {
    if (program) static_cast<Listener*>(data)->builder->add_log(program);
    static_cast<Listener*>(data)->heard.set_value();
  };
  if (attempt(listen, &listener)) listener.heard.get_future().wait();
  code = link_failure;
  return nullptr;
}

void Builder::add_log(Object program) {
  for (Object device : devices_) {
    const std::string more = api_.text("clGetProgramBuildInfo", program, device, program_build_log);
    if (!trim(more).empty()) log += more.ends_with('\n') ? more : more + '\n';
  }
}

}  // namespace glyphcc::opencl
