// `glyphcc link`.
#include "pipeline/link.h"

#include <algorithm>

#include "cli/command.h"
#include "cli/outputs.h"
#include "compilers/cuda_driver.h"
#include "os/paths.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

Result<LinkJob> make_job(const Arguments& arguments) {
  using enum Option;
  if (!arguments.has(input) || !arguments.has(output))
    return Error{"link needs the files to link, and -o with the cubin to write; see --help"};
  if (const std::string ending = extension(*arguments.last(output));
      is_listed(ending, ".ptx .fatbin .ltoir .h .o"))
    return Error{concat("a link makes a cubin, not a ", ending, " file; name the output .cubin")};
  auto flags = overlaid({}, arguments);
  const auto spelling = flags ? symbol_spelling_of(arguments) : flags.error();
  const auto targets = spelling ? expand_native(flags->targets) : spelling.error();
  if (!targets) return targets.error();
  if (targets->size() > 1) return Error{"a link is for one architecture; give one -arch"};
  LinkJob job{.target = targets->empty() ? Target() : targets->front(),
              .flags = std::move(*flags),
              .spelling = *spelling};
  for (const std::string& path : arguments.values(input)) {
    auto bytes = read_file(path);
    if (!bytes) return bytes.error();
    job.inputs.push_back({path, std::move(*bytes)});
  }
  return job;
}

int link(const Arguments& arguments, Reporter& reporter) {
  auto job = make_job(arguments);
  if (!job) return reporter.report(job.error());
  const std::string output = *arguments.last(Option::output);
  if (output == "-" && reporter.writes_standard_output())
    return fail({"the image and the diagnostics cannot both go to standard output; give -o a file"});
  WriteGuard guard;
  guard.protect(arguments.values(Option::input));
  guard.protect(job->flags.read_from);
  if (const auto allowed = guard.check(output); !allowed) return reporter.report(allowed.error());
  Executor executor(Executor::Mode::isolated);
  const Product product = run_link(*job, executor);
  if (arguments.has(Option::verbose))
    print_error(printable(concat("glyphcc: link for ", product.target, ' ', join(product.options, " "))) +
                '\n');
  reporter.report(product.diagnostics);
  if (product.status != Status::ok) return static_cast<int>(product.status);
  std::vector<Output> outputs;
  if (const auto map = arguments.last(Option::symbol_map))
    outputs.push_back({*map, symbol_map(product.symbols())});
  outputs.push_back({output, product.image});
  const auto written = guard.write(outputs);
  return written ? 0 : reporter.report(written.error());
}

}  // namespace

constexpr CommandInfo link_command{
    "link",
    "FILE... -o OUT [OPTION...]",
    "Link relocatable PTX, cubins and LTO-IR into a cubin",
    R"(Compile each FILE with -rdc, or to .ltoir. Without -arch, the newest architecture among the PTX and cubins
is used. With --device, the files are OpenCL objects for that device.

example:
  glyphcc compile a.cu -rdc -o a.ptx
  glyphcc compile b.cu -rdc -o b.ptx
  glyphcc link a.ptx b.ptx -arch=sm_80 -o k.cubin
)",
    group::passing | group::linking | group::target | group::running | group::reporting | group::output |
        group::naming,
    with_reporter<link>};

}  // namespace glyphcc::cli
