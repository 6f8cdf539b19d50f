#include "dropin/shim/real_nvrtc.h"

#include <clocale>
#include <cstring>
#include <functional>
#include <mutex>

namespace glyphcc::dropin {

RealNvrtc::RealNvrtc(const RealLibrary& library) : library_(&library) {
  call("nvrtcVersion", &major, &minor);
}

int RealNvrtc::create(const Input& input, Handle& program) const {
  const int result =
      call("nvrtcCreateProgram", &program, input.source.c_str(), input.name.c_str(),
           static_cast<int>(input.headers.size()), c_strings(input.headers, &Header::text).data(),
           c_strings(input.headers, &Header::name).data());
  if (result != nvrtc_success) return result;
  for (const std::string& expression : input.name_expressions)
    call("nvrtcAddNameExpression", program, expression.c_str());
  return result;
}

int RealNvrtc::compile(Handle program, const Strings& options) const {
  // Up to 12.0 NVRTC resets the whole process's LC_NUMERIC. Those versions compile one at a time anyway.
  static std::mutex locale_mutex;
  std::unique_lock lock(locale_mutex, std::defer_lock);
  if (std::pair(major, minor) <= std::pair(12, 0)) lock.lock();
  const std::string numeric = lock ? std::setlocale(LC_NUMERIC, nullptr) : "";
  locale_t thread_locale = uselocale(nullptr);

  const int result =
      call("nvrtcCompileProgram", program, static_cast<int>(options.size()), c_strings(options).data());
  uselocale(thread_locale);
  if (lock && numeric != std::setlocale(LC_NUMERIC, nullptr)) std::setlocale(LC_NUMERIC, numeric.c_str());
  return result;
}

std::string RealNvrtc::fetch(Handle program, std::string_view what) const {
  size_t size = 0;
  call(concat("nvrtcGet", what, "Size").c_str(), program, &size);
  std::string bytes(size, '\0');
  if (size != 0) call(concat("nvrtcGet", what).c_str(), program, bytes.data());
  if (what != "CUBIN") bytes.resize(std::strlen(bytes.c_str()));
  return bytes;
}

}  // namespace glyphcc::dropin
