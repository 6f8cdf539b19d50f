// `glyphcc archs`.
#include <algorithm>

#include <glyphcc/archs.h>

#include "cli/command.h"
#include "os/files.h"

namespace glyphcc::cli {
namespace {

using Query = bool (TargetArchs::*)(int, int) const;

constexpr std::pair<std::string_view, Query> queries[] = {
    {"--has", &TargetArchs::has},
    {"--has-ptx", &TargetArchs::has_ptx},
    {"--has-bin", &TargetArchs::has_bin},
    {"--has-equal-or-less-ptx", &TargetArchs::has_equal_or_less_ptx},
    {"--has-equal-or-greater", &TargetArchs::has_equal_or_greater},
    {"--has-equal-or-greater-ptx", &TargetArchs::has_equal_or_greater_ptx},
    {"--has-equal-or-greater-bin", &TargetArchs::has_equal_or_greater_bin},
    {"--built-with", &TargetArchs::built_with},
    {"--runs-on", &TargetArchs::runs_on}};

constexpr std::pair<std::string_view, Feature> features[] = {
    {"global-atomics", Feature::global_atomics},
    {"shared-atomics", Feature::shared_atomics},
    {"native-double", Feature::native_double},
    {"warp-shuffle", Feature::warp_shuffle},
    {"dynamic-parallelism", Feature::dynamic_parallelism}};

struct Question {
  Query query;
  int major, minor;
};

Result<Question> read_question(std::string_view option, const std::string& value) {
  const auto* query = std::ranges::find(queries, option, [](const auto& one) { return one.first; });
  for (const auto& [name, feature] : features) {
    const int version = static_cast<int>(feature);
    if (option == "--built-with" && replace_all(replace_all(value, "_", "-"), " ", "-") == name)
      return Question{query->second, version / 10, version % 10};
  }
  std::string_view rest = value;
  const auto major = consume_number(rest);
  const auto minor = consume(rest, ".") ? to_number(rest) : std::nullopt;
  if (!major || !minor || *major > 999 || *minor > 9)
    return Error{concat("'", value, "' is not a value of ", option, "; write MAJOR.MINOR, such as 8.6")};
  return Question{query->second, static_cast<int>(*major), static_cast<int>(*minor)};
}

int run_archs(const Strings& words) {
  std::vector<OptionInfo> options;
  for (const auto& query : queries) options.push_back({Option::other, query.first, Form::value});
  const auto arguments = fully_understood(CommandDialect({options}, {}).read(words));
  if (!arguments) return fail(arguments.error());
  const Strings files = arguments->values(Option::input);
  std::vector<Question> questions;
  for (const Argument& argument : arguments->all) {
    if (argument.id == Option::input) continue;
    const auto question = read_question(argument.spelling, argument.value);
    if (!question) return fail(question.error());
    questions.push_back(*question);
  }
  if (files.size() != 1) return fail({"archs takes one file; see --help"});
  const auto bytes = read_file(files.front(), uint64_t{8} << 30);
  if (!bytes) return fail({bytes.error().message});
  const auto archs = TargetArchs::read(*bytes);
  if (!archs) return fail({concat("'", files.front(), "': ", archs.error().message)});
  if (questions.empty()) {
    for (const Arch& arch : archs->entries()) print(arch.name() + '\n');
  }
  return std::ranges::all_of(questions,
                             [&](const Question& one) { return (*archs.*one.query)(one.major, one.minor); })
             ? 0
             : 1;
}

}  // namespace

constexpr CommandInfo archs_command{
    "archs",
    "FILE [--QUERY MAJOR.MINOR]",
    "List or test the GPU architectures in a binary",
    R"(FILE is PTX, a cubin, a fatbin, or an object or library built by nvcc. With a query, the exit status is
0 for yes and 1 for no. The queries are --has, --has-ptx, --has-bin, --has-equal-or-less-ptx,
--has-equal-or-greater, --has-equal-or-greater-ptx, --has-equal-or-greater-bin, --runs-on and --built-with,
which also takes global-atomics, shared-atomics, native-double, warp-shuffle or dynamic-parallelism.

example:
  glyphcc archs kernels.fatbin --runs-on 8.6
)",
    0,
    nullptr,
    run_archs};

}  // namespace glyphcc::cli
