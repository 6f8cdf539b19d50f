// Compiles and links programs through an OpenCL driver, and collects their build logs.
#pragma once

#include "compilers/opencl/binding.h"

namespace glyphcc::opencl {

/// Builds programs in one context, and releases them at its end.
class Builder {
 public:
  /// `api` must outlive it.
  Builder(const Binding& api, Object context, std::vector<Object> devices)
      : api_(api), context_(context), devices_(std::move(devices)) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  /// An executable. Its headers must be in `header_folder`, if that is not empty. Compiling with headers from
  /// memory and then linking would lose options, such as `-cl-denorms-are-zero` under PoCL.
  Object build(const std::string& source, const std::string& header_folder, const std::string& options);

  /// A compiled object. Each of `headers` has a `name` and a `text`.
  template <class Header>
  Object compile(const std::string& source, const std::vector<Header>& headers, const std::string& options) {
    std::vector<Object> texts;
    std::vector<const char*> names;
    for (const Header& header : headers) {
      texts.push_back(from_source(header.text));
      names.push_back(header.name.c_str());
    }
    return compile(from_source(source), texts, names, options);
  }

  /// Null if the first device does not take it.
  Object from_binary(const std::string& bytes);

  Object build(Object program, const std::string& options);

  /// Null if it fails.
  Object link(const std::vector<Object>& inputs, const std::string& options);

  Code code = success;  ///< Of the latest call.
  std::string log;

 private:
  Object keep(Object program);
  Object from_source(const std::string& source);
  Object compile(Object program, const std::vector<Object>& headers, std::vector<const char*>& names,
                 const std::string& options);
  void add_log(Object program);
  [[nodiscard]] uint32_t device_count() const { return devices_.size(); }

  const Binding& api_;
  Object context_;
  std::vector<Object> devices_;
  std::vector<Object> programs_;
};

}  // namespace glyphcc::opencl
