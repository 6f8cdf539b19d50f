// Keeps a compiler from writing over its own inputs.
#include "tools/wrap/outputs.h"

#include "os/paths.h"
#include "os/write_guard.h"

namespace glyphcc::wrap {
namespace {

/// The extension that a compiler gives each source's output if it has no `-o`; empty if there is no such
/// file.
std::string usual_extension(const Arguments& arguments) {
  if (arguments.has(Option::preprocess_stage) || arguments.has(Option::only_dependencies)) return {};
  if (arguments.has(Option::optix_ir)) return ".optixir";
  if (const Argument* stage = arguments.find(Option::device_stage))
    return "." + replace_all(stage->spelling, "-", "");
  if (arguments.has_word("-S")) return ".s";
  return arguments.has(Option::object_stage) || arguments.has_word("-dc") ? ".o" : "";
}

}  // namespace

Result<> check_outputs(const Invocation& call, const std::vector<Input>& inputs, const Strings& read_from) {
  if (inputs.empty()) return {};
  WriteGuard guard;
  guard.protect(read_from);
  for (const Input& input : inputs) {
    guard.protect(input.request.main.name == "<stdin>" ? "-" : input.request.main.name);
    guard.protect(dependencies(input.unit));
    guard.protect(input.request.flags.read_from);
  }
  const Arguments& arguments = call.arguments;
  const Argument* named = arguments.find(Option::output);
  const std::string ending = usual_extension(arguments);
  const bool needs_rule = arguments.has(Option::write_dependencies);
  Strings outputs = named ? Strings{named->value} : Strings();
  Strings rules;
  for (const Input& input : inputs) {
    const std::string stem = without_extension(named ? named->value : file_name(input.request.main.name));
    if (!named && !ending.empty()) outputs.push_back(stem + ending);
    if (needs_rule) rules.push_back(stem + ".d");
  }
  if (const auto rule = arguments.last(Option::dependency_file)) rules = {*rule};
  if (outputs.empty() && arguments.has(Option::preprocess_stage)) outputs.emplace_back("-");

  // Two sources may have one stem, and `-M -MF` leaves the output alone. Such a build has always worked.
  const bool must_differ = inputs.size() == 1 && needs_rule && !ending.empty();
  extend(outputs, rules);
  for (const std::string& output : outputs) {
    if (auto allowed = must_differ ? guard.claim(output) : guard.check(output); !allowed) return allowed;
  }
  return {};
}

}  // namespace glyphcc::wrap
