// A source that looks plain is compiled as it is, and the files that NVRTC has read then tell whether that
// was right. Any other goes through the pipeline. Each compile passes the result cache and the header cache.
#include "tools/exec/nvrtc_session.h"

#include "cache/framework_key.h"
#include "compilers/nvrtc/back_end.h"
#include "compilers/nvrtc/nvrtc.h"
#include "compilers/repeatable.h"
#include "os/cache_folder.h"
#include "os/paths.h"
#include "pipeline/cached_compile.h"
#include "text/unicode.h"

namespace glyphcc::exec {
namespace {

/// CuPy names each source in a new temporary folder, which is gone by the time of the compile.
std::string steady_name(const std::string& name) {
  const std::string folder = parent_path(name);
  const bool is_random = file_name(folder).starts_with("tmp") && !is_folder(folder);
  return is_random ? concat(std::string(folder.size(), '\0'), file_name(name)) : name;
}

class NvrtcSession {
 public:
  NvrtcSession(const Request& request, const NvrtcCall& call, NvrtcMemory& memory, const AskShim& ask)
      : request_(request), call_(call), memory_(memory), ask_(ask) {}

  Step answer(const Report& report) {
    std::optional<Attempt> original;
    if (request_.kind == Request::Kind::locate) {
      original = request_.original;
    } else if (looks_plain()) {
      const auto reply = run(call_.as_written(), true);
      if (!reply) return finish({nvrtc_.result, reply.error().message});
      if (is_plain_) original = {reply->accepted ? nvrtc_success : nvrtc_compilation_error, reply->log};
      if (is_plain_ && reply->accepted) return finish(*original, !reply->log.empty());
    }
    const RunNvrtc run_rewritten = [&](const CompileRequest& one) { return run(one, false); };
    return finish(translate({call_, original ? &*original : nullptr, nvrtc_, run_rewritten, report},
                            memory_.screener.screen(call_).unread));
  }

 private:
  bool looks_plain() {
    const auto is_plain_text = [&](const std::string& text) {
      return is_plain(call_.input().name, text, call_);
    };
    return has_only(call_.input(), is_plain_text) || memory_.screener.screen(call_).plain;
  }

  Attempt compile(const Input& input) {
    latest_.reset();
    const Input& own = request_.input;
    const bool is_own = input.heap.size == 0 && input.name == own.name && input.source == own.source &&
                        input.options == own.options && input.name_expressions == own.name_expressions &&
                        wire::encode(input.headers) == wire::encode(own.headers);
    return ask_(is_own ? std::nullopt : std::optional(input));
  }

  /// Only a success is stored, and one as written only if that was right.
  Result<Reply> run(CompileRequest request, bool is_as_written) {
    const Flags& flags = call_.job().flags;
    request.records_reads = true;
    CompileRequest key = request;
    key.main.name = steady_name(key.main.name);
    auto stamp = flags.no_cache || request_.must_compile ? std::nullopt : surroundings_stamp(request, flags);
    if (stamp)
      *stamp = wire::encode(
          Strings{*stamp, nvrtc_stamp(call_.toolkit()), request_.own_options, is_as_written ? "w" : ""});
    is_plain_ = true;
    auto answer = recall_or_run(store_, key, stamp, [&]() -> Result<Reply> {
      auto reply = memory_.headers.compile(request, request_, call_, std::ref(nvrtc_));
      if (!reply) return reply;
      const FilesRead::Facts facts = memory_.files.judge(reply->reads, call_);
      is_plain_ = !is_as_written || facts.are_plain || memory_.screener.screen(call_).plain;
      reply->reads.is_whole &= is_plain_ && !facts.read_clock && !reply->image.empty();
      if (key.main.name != request.main.name) reply->reads.drop_folder(parent_path(request.main.name));
      reply->log = replace_all(reply->log, request.main.name, key.main.name);
      return reply;
    });
    if (!answer) return answer.error();
    Reply& reply = answer->reply;
    reply.log = replace_all(reply.log, key.main.name, request.main.name);
    if (answer->from_cache && flags.verbose)
      remarks_ += printable(concat("glyphcc: ", request.main.name, ": from the cache")) + '\n';
    framework_key().note_headers(FilesRead::own_paths(reply.reads, call_));
    return latest_.emplace(std::move(*answer)).reply;
  }

  [[nodiscard]] FrameworkKey framework_key() const {
    return {store_, call_.job().flags.preprocessing.paths()};
  }

  Step finish(Attempt verdict, bool is_unlocated = false) {
    const bool has_image = latest_ && verdict.result == nvrtc_success;
    const bool is_stored = has_image && latest_->from_cache;
    const bool is_cubin = has_image && latest_->reply.image.starts_with("\177ELF");
    if (is_stored && verdict.cubin.empty()) {
      (is_cubin ? verdict.cubin : verdict.ptx) = latest_->reply.image;
      verdict.lowered_names = latest_->reply.lowered_names;
    }
    if (is_stored && is_cubin) verdict.ptx = latest_->reply.assembly;
    if (has_image && !is_cubin && !latest_->reply.image.empty() && request_.input.source.empty())
      verdict.ptx = latest_->reply.image + framework_key().comment();
    Step last{.last = true,
              .verdict = std::move(verdict),
              .is_stored = is_stored,
              .is_unlocated = is_unlocated,
              .remarks = std::move(remarks_)};
    memory_.headers.report(last);
    return last;
  }

  const Request& request_;
  const NvrtcCall& call_;
  NvrtcMemory& memory_;
  const AskShim& ask_;
  Store store_{default_cache_dir()};
  ShimsNvrtc nvrtc_{[this](const Input& input) { return compile(input); }};
  std::optional<Answer> latest_;  ///< Of `run`, unless the shim has compiled something since.
  bool is_plain_ = false;
  std::string remarks_;
};

}  // namespace

Step answer_for_nvrtc(const Request& request, const NvrtcCall& call, NvrtcMemory& memory, const AskShim& ask,
                      const Report& report) {
  return NvrtcSession(request, call, memory, ask).answer(report);
}

}  // namespace glyphcc::exec
