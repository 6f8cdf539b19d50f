// `glyphcc remap`.
#include "base/catalogue.h"
#include "cli/command.h"
#include "os/files.h"
#include "tools/sanitize/remap.h"

namespace glyphcc::cli {
namespace {

int run_remap(const Arguments& arguments) {
  auto reporter = Reporter::create(arguments);
  if (!reporter) return fail(reporter.error());
  const Strings inputs = arguments.values(Option::input);
  if (inputs.size() != 1)
    return fail({"remap takes one sanitized folder, and the log on standard input; see --help"});
  if (const auto usable = remap(inputs.front(), {}); !usable) return fail(usable.error());
  const auto log = read_file("-");
  const auto diagnostics = log ? remap(inputs.front(), *log) : log.error();
  if (!diagnostics) return fail(diagnostics.error());
  reporter->use_standard_output();
  reporter->report(*diagnostics);
  return reporter->finish(has_errors(*diagnostics) ? 1 : 0);
}

}  // namespace

constexpr CommandInfo remap_command{
    "remap",
    "TREE",
    "Turn a compiler's log about a sanitized tree into one about its source",
    R"(It filters standard input, and reads the logs of nvcc, GCC, Clang and MSVC. The exit status is 1 if the log
has an error, so that a pipe into it still fails.

example:
  nvcc -c build/ascii/sph.cu 2>&1 | glyphcc remap build/ascii
)",
    group::reporting,
    run_remap};

}  // namespace glyphcc::cli
