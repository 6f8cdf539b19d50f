#include "tools/exec/shared_headers.h"

#include "os/cache_folder.h"
#include "os/paths.h"
#include "text/unicode.h"

namespace glyphcc::exec {
namespace {

CompileRequest as_request(const Input& input, const std::string& library) {
  CompileRequest request{.compiler = library,
                         .main = {input.name, input.source},
                         .options = input.options,
                         .name_expressions = input.name_expressions};
  for (const Header& header : input.headers) request.headers.push_back({header.name, header.text});
  return request;
}

Input as_input(const CompileRequest& request) {
  Input input{request.main.name, request.main.text,    {}, request.name_expressions, request.options,
              request.heap,      request.records_reads};
  for (const NamedText& header : request.headers) input.headers.push_back({header.name, header.text});
  return input;
}

}  // namespace

std::string SharedHeaders::folder_for(const Request& request) {
  if (is_folder(request.header_folder)) return folder_in_use_ = request.header_folder;
  const std::scoped_lock lock(mutex_);
  if (auto folder = scratch_ ? Error{} : ScratchFolder::create()) scratch_.emplace(std::move(*folder));
  return folder_in_use_ = scratch_ ? scratch_->path() : "";
}

void SharedHeaders::remove_folder() {
  mutex_.lock();  // For good, so that no other is made.
  scratch_.reset();
}

HeaderCacheSetup SharedHeaders::setup_for(const Request& request, const NvrtcCall& call) {
  const auto mode = header_cache_named(request.header_cache);
  return {.mode = mode ? *mode : HeaderCache::off,
          .toolkit = call.toolkit(),
          .limits = call.job().flags.limits,
          .cache_dir = default_cache_dir(),
          .scratch = [this, &request] { return folder_for(request); }};
}

Attempt SharedHeaders::compile(const Input& input, const Request& request, const NvrtcCall& call,
                               const std::function<Attempt(const std::optional<Input>&)>& run) {
  Attempt latest;
  const RunNvrtc run_nvrtc = [&](const CompileRequest& one) -> Result<Reply> {
    latest = run(one.heap.size == 0 ? std::nullopt : std::optional(as_input(one)));
    if (latest.result != nvrtc_success && latest.result != nvrtc_compilation_error)
      return Error{concat("NVRTC failed with result ", latest.result)};
    return Reply{.accepted = latest.result == nvrtc_success,
                 .log = latest.log,
                 .image = latest.cubin + latest.ptx,
                 .reads = latest.reads,
                 .heap_needed = latest.heap_needed};
  };
  auto reply = compile_with_header_cache(as_request(input, call.toolkit().library), setup_for(request, call),
                                         run_nvrtc);
  if (!reply) return latest;
  latest.log = std::move(reply->log);
  if (call.job().flags.verbose)
    remarks_ += printable(concat("glyphcc: ", input.name, ": ", reply->header_note)) + '\n';
  return latest;
}

void SharedHeaders::note(const Request& request, const NvrtcCall& call) {
  const std::string note =
      note_compile(as_request(request.input, call.toolkit().library), setup_for(request, call));
  if (call.job().flags.verbose)
    remarks_ += printable(concat("glyphcc: ", request.input.name, ": ", note)) + '\n';
}

void SharedHeaders::report(Step& last) {
  last.header_folder = std::exchange(folder_in_use_, {});
  last.remarks = std::exchange(remarks_, {});
}

}  // namespace glyphcc::exec
