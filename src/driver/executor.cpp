#include "driver/executor.h"

#include "backends/nvjitlink.h"
#include "backends/nvrtc/nvrtc.h"
#include "support/threads.h"
#include "support/wire.h"

namespace glyphcc {
namespace {

constexpr char preprocess_step = 'p';
constexpr char explain_step = 'e';
constexpr char compile_step = 'c';
constexpr char link_step = 'l';
constexpr char opencl_step = 'o';

struct Preprocessed {
  Unit unit;
  Error error;  ///< If the unit has no files.
};

Preprocessed perform_preprocess(const UnitRequest& request) {
  auto unit = preprocess(request);
  return unit ? Preprocessed{std::move(*unit)} : Preprocessed{{}, unit.error()};
}

CompileReply perform_compile(const CompileRequest& request) {
  return request.backend == Backend::opencl ? compile_with_opencl(request) : compile_with_nvrtc(request);
}

CompileReply perform_link(const LinkRequest& request) {
  return request.backend == Backend::opencl ? link_with_opencl(request) : link_with_nvjitlink(request);
}

struct OpenClListing {
  std::vector<OpenClPlatform> platforms;
  Error error;  ///< If there are none.
};

OpenClListing perform_opencl_listing() {
  auto platforms = opencl_platforms();
  return platforms ? OpenClListing{std::move(*platforms)} : OpenClListing{{}, platforms.error()};
}

template <class Request, class Perform>
std::string answer(std::string_view message, Perform perform) {
  auto request = wire::decode<Request>(message.substr(1));
  return request ? wire::encode(perform(std::move(*request))) : "";
}

}  // namespace

void Executor::start(const Strings& environment) {
  if (mode_ == Mode::isolated)
    std::ignore = worker_.start(environment);  // A failure shows at the first step.
}

template <class Reply, class Request>
Result<Reply> Executor::call(char step, const Request& request, std::string_view who, const Limits& limits) {
  const auto bytes = worker_.call(step + wire::encode(request), who, limits, cancelled);
  if (!bytes) return bytes.error();
  auto reply = wire::decode<Reply>(*bytes);
  if (!reply)
    return Error{"the glyphcc program is of another version than this library", Status::compiler_failure};
  return std::move(*reply);
}

Result<Unit> Executor::preprocess(const UnitRequest& request) {
  Result<Preprocessed> reply;
  if (mode_ == Mode::isolated) {
    reply = call<Preprocessed>(preprocess_step, request, "expanding macros", request.flags.limits);
  } else {
    on_large_stack([&] { reply = perform_preprocess(request); });
  }
  if (!reply) return reply.error();
  if (reply->unit.files.empty()) return reply->error;
  return std::move(reply->unit);
}

Result<std::vector<Explanation>> Executor::explain(const UnitRequest& request) {
  Limits limits = request.flags.limits;
  limits.seconds = std::min(limits.seconds, 5.0);  // Nobody would wait longer for a better message.
  if (mode_ == Mode::isolated) return call<std::vector<Explanation>>(explain_step, request, "Clang", limits);
  std::vector<Explanation> explanations;
  on_large_stack([&] { explanations = glyphcc::explain(request); });
  return explanations;
}

CompileReply Executor::compile(const CompileRequest& request, const Limits& limits) {
  Result<CompileReply> reply;
  if (mode_ == Mode::isolated) {
    reply = call<CompileReply>(compile_step, request,
                               request.backend == Backend::opencl ? "the OpenCL compiler" : "NVRTC", limits);
  } else {
    on_large_stack([&] { reply = perform_compile(request); });
  }
  return reply ? std::move(*reply) : CompileReply{reply.error().status, reply.error().message};
}

CompileReply Executor::link(const LinkRequest& request, const Limits& limits) {
  Result<CompileReply> reply;
  if (mode_ == Mode::isolated) {
    reply = call<CompileReply>(link_step, request, "the linker", limits);
  } else {
    on_large_stack([&] { reply = perform_link(request); });
  }
  return reply ? std::move(*reply) : CompileReply{reply.error().status, reply.error().message};
}

Result<std::vector<OpenClPlatform>> Executor::opencl_platforms(const Limits& limits) {
  auto reply = mode_ == Mode::isolated ? call<OpenClListing>(opencl_step, 0, "an OpenCL driver", limits)
                                       : perform_opencl_listing();
  if (!reply) return reply.error();
  if (reply->platforms.empty()) return reply->error;
  return std::move(reply->platforms);
}

std::string Executor::pch_dir() {
  if (long_lived_ && !scratch_) {
    if (auto folder = ScratchFolder::create()) scratch_.emplace(std::move(*folder));
  }
  return scratch_ ? scratch_->path() : "";
}

void run_worker() {
  serve([](std::string_view message) {
    if (message.starts_with(preprocess_step)) return answer<UnitRequest>(message, perform_preprocess);
    if (message.starts_with(explain_step)) return answer<UnitRequest>(message, glyphcc::explain);
    if (message.starts_with(link_step)) return answer<LinkRequest>(message, perform_link);
    if (message.starts_with(opencl_step)) return wire::encode(perform_opencl_listing());
    return message.starts_with(compile_step) ? answer<CompileRequest>(message, perform_compile) : "";
  });
}

}  // namespace glyphcc
