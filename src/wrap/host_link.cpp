#include <algorithm>
#include <cstdio>

#include <llvm/Support/FileSystem.h>

#include "support/paths.h"
#include "wrap/two_steps.h"
#include "wrap/wrap.h"

namespace glyphcc::wrap {
namespace {

using Kind = HostArgument::Kind;

/// nvcc's own files: its probe of the host compiler, the host's half of a unit, and the stub for linking.
bool is_generated(const std::string& path) {
  const std::string name = file_name(path);
  return name.ends_with(".cudafe1.cpp") || name == "link.stub" ||
         (name.starts_with("tmpxft_") && name.ends_with("-2.cpp"));
}

/// For a command whose source is mangled already.
Error pass_on(const HostCall& call, const HostArgument& source, const Session& session) {
  Command command{{session.compiler}};
  for (const HostArgument& argument : call.arguments) {
    const bool done_with =
        argument.kind == Kind::charset || (argument.kind == Kind::macro && !is_clean(argument.value()));
    if (!done_with) extend(command.arguments, argument.words);
  }
  if (source.value().ends_with(
          ".cudafe1.cpp")) {  // The log's columns will be of this text, which nvcc removes.
    const auto folder = new_text_folder(session);
    if (!folder) return folder.error();
    if (const std::error_code failure = llvm::sys::fs::copy_file(source.value(), *folder + "/host.ii"))
      return {concat("cannot write to '", *folder, "': ", failure.message())};
    extend(command.arguments, identify(session.compiler).log_options);
  }
  return become(command);
}

void put_main_for_stub(const Session& session, Strings& arguments) {
  const auto stub = std::ranges::find(arguments, session.stub);
  if (session.stub.empty() || stub == arguments.end()) return;
  if (!session.main.empty()) *stub = session.main;
  arguments.insert(arguments.begin(), session.first_options.begin(), session.first_options.end());
  extend(arguments, session.last_options);
}

}  // namespace

Result<int> act_as_host_compiler(const std::string& link, Strings arguments) {
  const auto session = read_session(link);
  if (!session) return session.error();
  if (arguments.size() > 1 && arguments.front() == limited_argument) {
    limit_memory(session->limits.memory);
    return become({{arguments.begin() + 1, arguments.end()}});
  }
  put_main_for_stub(*session, arguments);
  const auto expanded = expand_response_files(arguments);
  const HostCall call = parse_host_call(expanded ? *expanded : arguments);
  const HostArgument* source = call.last(Kind::source);
  if (source && is_generated(source->value())) return pass_on(call, *source, *session);

  std::vector<Input> inputs;
  for (const HostArgument& argument : call.arguments) {
    if (argument.kind != Kind::source) continue;
    auto input = read_input(argument.value(), call.flags(), *session);
    if (!input) return input.error();
    inputs.push_back(std::move(*input));
  }
  if (std::ranges::all_of(inputs, &Input::is_plain)) {
    arguments.insert(arguments.begin(), call.last(Kind::mode) ? session->compiler : session->linker);
    if (source) extend(arguments, identify(session->compiler).log_options);
    return become({arguments});
  }
  const auto result = run_in_two_steps(call, inputs, *session);
  if (!result) return result.error();
  std::fwrite(result->log.data(), 1, result->log.size(), stderr);
  return result->status;
}

}  // namespace glyphcc::wrap
