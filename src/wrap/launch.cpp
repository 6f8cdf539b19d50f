#include <algorithm>
#include <csignal>
#include <cstdio>

#include "backends/nvrtc/toolkit.h"
#include "options/project.h"
#include "support/hash.h"
#include "support/paths.h"
#include "wrap/nvcc_call.h"
#include "wrap/report.h"
#include "wrap/two_steps.h"
#include "wrap/wrap.h"

namespace glyphcc::wrap {
namespace {

using Kind = HostArgument::Kind;

/// What a compiler's command asks for, whichever the compiler.
struct Order {
  Strings arguments;  ///< With response files expanded.
  bool understood = true;
  NvccCall call;  ///< A host compiler's is put in the same terms.
};

Order read_order(const Strings& words) {
  const Strings given(words.begin() + 1, words.end());
  const auto expanded = expand_response_files(given);
  Order order{expanded ? *expanded : given, static_cast<bool>(expanded)};
  if (is_nvcc(words.front())) {
    Strings all = nvcc_environment_words();
    extend(all, order.arguments);
    order.call = parse_nvcc_call(all);
    return order;
  }
  const HostCall call = parse_host_call(order.arguments);
  order.call.flags = call.flags();
  for (const HostArgument& argument : call.arguments) {
    if (argument.kind == Kind::source) order.call.sources.push_back(argument.value());
    order.call.has_objects |= argument.kind == Kind::operand && argument.value().ends_with(".o");
  }
  return order;
}

/// The charsets and warning flags of each source's `.glyphcc.yaml`. The rest is the command's to say.
Result<Flags> read_settings(const Strings& sources) {
  Project project({});
  Flags all;
  for (const std::string& source : sources) {
    const auto flags = project.settings_for(source);
    if (!flags) return flags.error();
    extend(all.charsets, flags->charsets);
    extend(all.warnings, flags->warnings);
  }
  return all;
}

bool is_ccache(const std::string& program) { return file_name(real_path(find_program(program))) == "ccache"; }

/// ccache reads the user's own files, and runs this launcher on a miss.
Error hand_to_ccache(const Strings& words) {
  const std::string folder = parent_path(own_executable());
  const std::string link = join_path(folder, launcher_link_name);
  if (!is_file(link)) return {concat("ccache needs '", link, "'; make it a link to glyphcc")};
  const bool has_space = contains(link, " ");  // ccache would split it there.
  const std::string launcher = has_space ? std::string(launcher_link_name) : link;
  Command command{words, {"CCACHE_PREFIX=" + launcher, "CCACHE_PREFIX_CPP=" + launcher}};
  if (has_space) command.environment.push_back(concat("PATH=", environment("PATH"), ':', folder));

  // ccache does not hash its prefix. It does hash this option, which does nothing else.
  const bool names_compiler = file_name(words.front()) == "ccache" && words.size() > 1;
  const Strings sources = read_order({words.begin() + (names_compiler ? 1 : 0), words.end()}).call.sources;
  const auto settings = read_settings(sources);
  if (!settings) return settings.error();
  std::string key = join(settings->warnings, " ") + " " GLYPHCC_VERSION;
  for (const CharsetRule& rule : settings->charsets) key += concat('\0', rule.pattern, '\0', rule.charset);
  if (!sources.empty()) command.arguments.push_back("-UGLYPHCC_WRAP_" + digest(key).substr(0, 16));
  return become(command);
}

/// A linker has no table of the program's names, so whatever looks mangled is taken to be.
Result<int> link(const Strings& words) {
  const auto finished = run({words}, {.capture_out = false, .share_input = true});
  if (!finished) return finished.error();
  const std::string log = looks_mangled(finished->err) ? demangle(finished->err) : finished->err;
  std::fwrite(log.data(), 1, log.size(), stderr);
  return finished->ending.status;
}

/// ptxas refuses a non-ASCII byte even in a comment, and nvcc reads those lines from the user's files.
bool would_stop_ptxas(const Order& order, const std::vector<Input>& inputs) {
  return order.call.shows_source_in_ptx && std::ranges::any_of(inputs, [](const Input& input) {
           return std::ranges::any_of(input.unit.files, [](const File& file) {
             const auto bytes = file.on_disk ? read_file(file.name) : file.text;
             return bytes && (!is_ascii(*bytes) || bytes->find('\0') != std::string::npos);
           });
         });
}

Result<HostRun> run_nvcc(const Strings& words, const Order& order, bool without_source, Session& session) {
  const auto tidy = [&](Strings& arguments) {
    if (without_source) std::erase_if(arguments, is_source_in_ptx);
    return take_host_compiler(arguments);
  };
  Strings expanded = order.arguments;
  Strings given(words.begin() + 1, words.end());
  Command command{{words.front()}, choose_host_compiler(tidy(expanded), session)};
  // Response files are left to nvcc, unless one holds an option that has to go.
  tidy(given);
  const auto again = expand_response_files(given);
  const auto link = publish(session);
  if (!link) return link.error();
  extend(command.arguments, {"-ccbin", *link});
  extend(command.arguments, !again || *again == expanded ? given : expanded);
  auto finished = run(command, {.capture_out = false, .share_input = true});
  if (!finished) return finished.error();
  return HostRun{finished->ending.status, std::move(finished->err)};
}

/// An interrupt reaches the compiler too, and once that has ended the scratch folder can be removed.
void outlive_an_interrupt() {
  struct sigaction action{};
  sigaction(SIGINT, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = [](int) {};
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
}

}  // namespace

Result<int> launch(const Strings& words) {
  if (words.empty() || words.front().starts_with('-'))
    return Error{"wrap needs a compiler and its arguments, as in 'glyphcc wrap nvcc -c k.cu'"};
  const std::string& compiler = words.front();
  // A build that is wrapped both by its own files and from outside.
  if (file_name(compiler) == launcher_link_name) return launch({words.begin() + 1, words.end()});
  if (file_name(compiler) == "glyphcc" && words.size() > 1 && words[1] == "wrap")
    return launch({words.begin() + 2, words.end()});
  if (is_ccache(compiler)) return hand_to_ccache(words);
  if (const std::string name = file_name(compiler); name == "sccache" || name == "distcc" || name == "icecc")
    return Error{concat("wrap cannot stand in front of ", name, "; give it the compiler itself, or ccache")};

  const Order order = read_order(words);
  const Strings& sources = order.call.sources;
  if (sources.empty() && order.call.has_objects) return link(words);
  auto settings = read_settings(sources);
  if (!settings) return settings.error();
  // The compilers have limits of their own, and a build that worked must go on working.
  Session session{.compiler = compiler,
                  .charsets = settings->charsets,
                  .limits = {.file_size = 512 << 20, .bracket_depth = 1 << 30, .identifier_length = 1 << 30}};
  const bool for_nvcc = is_nvcc(compiler);
  if (for_nvcc) session.toolkit_dirs = nvcc_include_dirs(find_program(compiler));

  const bool piped = std::ranges::count(sources, "-") != 0;
  std::vector<Input> inputs;
  for (const std::string& source : sources) {
    auto input = read_input(source, order.call.flags, session);
    if (!input) return input.error();
    inputs.push_back(std::move(*input));
  }
  if (std::ranges::count(order.arguments, "-w") != 0) settings->warnings.emplace_back("-w");
  const Report report(inputs, settings->warnings);
  if (!report.print_findings()) return static_cast<int>(Status::source_error);
  const bool without_source = would_stop_ptxas(order, inputs);
  if (std::ranges::all_of(inputs, &Input::is_plain) && !piped && !without_source &&
      (order.understood || !for_nvcc))
    return become({words});

  outlive_an_interrupt();
  const auto scratch = ScratchFolder::create();
  if (!scratch) return scratch.error();
  session.folder = scratch->path();
  if (piped && for_nvcc) {
    const std::string path = join_path(session.folder, "input");
    const auto written =
        write_file(path, inputs[std::ranges::find(sources, "-") - sources.begin()].request.main.bytes);
    if (const auto opened = written ? read_from(path) : written; !opened) return opened.error();
  }
  const auto result = for_nvcc ? run_nvcc(words, order, without_source, session)
                               : run_in_two_steps(parse_host_call(order.arguments), inputs, session);
  if (!result) return result.error();
  report.print_log(result->log, session);
  return result->status;
}

}  // namespace glyphcc::wrap
