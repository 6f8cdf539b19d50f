// Starts Python on a copy of the reading code, in a folder from which it imports nothing of the user's.
#include "python/reader.h"

#include "base/wire.h"
#include "compilers/header_files.h"
#include "os/paths.h"
#include "os/platform.h"
#include "unit/stand_ins.h"

namespace glyphcc::python {
namespace {

struct Question {
  Form form;
  std::string folder;
  Strings parts;
};

std::string interpreter() {
  const std::string chosen = environment("GLYPHCC_PYTHON");
  return !chosen.empty() ? chosen : is_windows ? "python" : "python3";
}

}  // namespace

bool may_have_kernels(std::string_view text) {
  const auto has = [&](std::string_view word) { return contains(text, word); };
  return std::ranges::any_of(
             split("RawKernel RawModule SourceModule load_inline _compile_kernel glyphcc %%cuda %%opencl",
                   ' '),
             has) ||
         (has("Program") && (has("pyopencl") || has("cuda")));
}

Result<> Reader::write_code() {
  auto folder = ScratchFolder::create();
  if (!folder) return folder.error();
  std::vector<NamedText> files = {{"__main__.py", "from _reading.server import serve\nserve()\n"}};
  for (const EmbeddedFile& file : python_files())
    files.push_back({concat("_reading/", file.name), std::string(file.text)});
  if (const auto written = write_headers(files, folder->path()); !written) return written;
  code_.emplace(std::move(*folder));
  return {};
}

bool Reader::start() {
  auto ends = Channel::connect();
  auto child = ends
                   ? Child::spawn({{interpreter(), "-B", code_->path()}}, {ends->second.descriptor(), -1, -1})
                   : Error{};
  if (!child) return false;
  child_.emplace(std::move(*child));
  channel_ = std::move(ends->first);
  return true;
}

Result<Reading> Reader::read(Form form, const std::string& path, const Strings& parts,
                             const Deadline& deadline) {
  const std::scoped_lock lock(mutex_);
  if (const auto written = code_ ? Result<>() : write_code(); !written)
    return Error{"kernels in Python are not checked: " + written.error().message};
  const bool is_sent =
      (child_ || start()) && channel_.send(wire::encode(Question{form, parent_path(path), parts}), deadline);
  const auto bytes = is_sent ? channel_.receive(deadline) : std::nullopt;
  if (auto reading = wire::decode<Reading>(bytes.value_or(""))) return std::move(*reading);
  child_.reset();
  return Error{concat("kernels in Python are not checked, since '", interpreter(),
                      "' has not answered; put Python 3.10 or later in PATH, or name it in GLYPHCC_PYTHON")};
}

}  // namespace glyphcc::python
