#include "wrap/two_steps.h"

#include <algorithm>

#include "support/paths.h"
#include "wrap/disguise.h"
#include "wrap/preprocessed.h"
#include "wrap/warnings.h"

namespace glyphcc::wrap {
namespace {

using Kind = HostArgument::Kind;

class TwoSteps {
 public:
  TwoSteps(const HostCall& call, const std::vector<Input>& inputs, const Session& session)
      : call_(call), session_(session), host_(identify(session.compiler)) {
    for (const HostArgument& argument : call.arguments) {
      if (argument.kind == Kind::source) sources_.push_back({&argument, &inputs[sources_.size()]});
    }
  }

  Result<HostRun> run() && {
    const bool stops_early = call_.has_word("-E") || call_.last(Kind::only_dependencies);
    std::string output;
    for (Item& source : sources_) {
      if (source.input->is_plain && !stops_early && source.argument->value() != "-") continue;
      if (source.argument->language == "cuda") {
        return Error{concat("'", source.argument->value(), "' is CUDA, which glyphcc wraps only for nvcc; ",
                            "for Clang, compile the output of 'glyphcc sanitize'")};
      }
      auto text = preprocess(source);
      if (!text) return text.error();
      if (stops_early) {
        output += *text;
      } else if (const auto kept = result_.status == 0 ? keep(source, *text) : Result<>(); !kept) {
        return kept.error();
      }
    }
    if (result_.status != 0) return std::move(result_);
    const HostArgument* named = call_.last(Kind::output);
    const auto done = stops_early ? write_file(named ? named->value() : "-", output) : compile();
    if (!done) return done.error();
    return std::move(result_);
  }

 private:
  struct Item {
    const HostArgument* argument;
    const Input* input;
    Mirror mirror;
    std::string scratch;
    std::string preprocessed;  ///< The file that the second step reads in its place, if any.
    bool changed = false;      ///< By mangling.
  };

  /// The command that reads the user's spelling of one source, less its mode and outputs.
  [[nodiscard]] Strings reading(const Item& source) const {
    const Mirror& mirror = source.mirror;
    const Disguised which = disguises_needed(source.input->unit);
    Strings words = {session_.compiler};
    for (const HostArgument& argument : call_.arguments) {
      const std::string value = argument.value();
      switch (argument.kind) {
        case Kind::other:
          if (argument.words.front() != "-MP" && argument.words.front() != "-MG")
            extend(words, argument.words);
          break;
        case Kind::include_dir:
        case Kind::system_dir:
        case Kind::forced_include: extend(words, argument.with_value(mirror.spell(value))); break;
        case Kind::macro: extend(words, argument.with_value(disguise_macro(value, which))); break;
        case Kind::prefix_map:
          extend(words, argument.words);
          if (mirror) extend(words, argument.with_value(mirror.spell(value)));
          break;
        case Kind::charset:
          if (!mirror) extend(words, argument.words);
          break;
        default: break;
      }
    }
    extend(words, host_.log_options);
    if (mirror && !host_.is_clang) words.emplace_back("-fno-working-directory");
    extend(words, {"-x", source.argument->stated_language, mirror.spell(source.argument->value())});
    return words;
  }

  /// The name that the compiler would give the dependency file, or nothing if it writes none.
  [[nodiscard]] std::string dependency_file(const Item& source) const {
    const HostArgument* output = call_.last(Kind::output);
    if (!call_.last(Kind::write_dependencies) && !call_.last(Kind::only_dependencies)) return {};
    if (const HostArgument* named = call_.last(Kind::dependency_file)) return named->value();
    if (!call_.last(Kind::write_dependencies)) return {};
    return without_extension(output ? output->value() : file_name(source.argument->value())) + ".d";
  }

  [[nodiscard]] Strings dependency_options() const {
    Strings words;
    for (const HostArgument& argument : call_.arguments) {
      if (argument.kind == Kind::only_dependencies || argument.kind == Kind::write_dependencies ||
          argument.kind == Kind::dependency_target || argument.words.front() == "-MP" ||
          argument.words.front() == "-MG") {
        extend(words, argument.words);
      }
    }
    const HostArgument* output = call_.last(Kind::output);
    if (output && call_.last(Kind::write_dependencies) && !call_.last(Kind::dependency_target) &&
        (host_.is_clang || !call_.has_word("-E"))) {
      extend(words, {"-MQ", output->value()});
    }
    return words;
  }

  Result<Finished> read(const Item& source, const Strings& more) const {
    Strings words = reading(source);
    extend(words, more);
    const bool piped = source.argument->value() == "-";
    if (const auto opened = piped ? read_from(source.scratch + "/input") : Result<>(); !opened)
      return opened.error();
    return glyphcc::run(source.mirror.enter({words}), {.share_input = true});
  }

  Result<> set_up(Item& source) const {
    const Input& input = *source.input;
    auto scratch = new_text_folder(session_);
    if (!scratch) return scratch.error();
    source.scratch = *scratch + "/work";
    if (auto made = create_folders(source.scratch); !made) return made;
    if (!input.copies.empty()) {
      auto mirror = Mirror::create(input.unit, input.request, input.copies, source.scratch + "/root");
      if (!mirror) return mirror.error();
      source.mirror = std::move(*mirror);
    }
    if (source.argument->value() != "-") return {};
    const File& main = input.unit.files.front();
    return write_file(source.scratch + "/input",
                      source.mirror
                          ? rewrite(main.text, {}, disguises(main, disguises_needed(input.unit))).text
                          : input.request.main.bytes);
  }

  /// The first step. A compiler's failure goes to `result_`.
  Result<std::string> preprocess(Item& source) {
    if (const auto ready = set_up(source); !ready) return ready.error();
    const std::string dependencies = dependency_file(source);
    const std::string scratch_dependencies = source.scratch + "/dependencies";
    Strings options = dependency_options();
    if (!dependencies.empty()) extend(options, {"-MF", scratch_dependencies});
    options.emplace_back("-E");
    auto finished = read(source, options);
    if (!finished) return finished.error();
    result_.log += source.mirror.restore_log(finished->err);
    result_.status = std::max(result_.status, finished->ending.status);
    if (finished->ending.status != 0) return std::string();

    if (!dependencies.empty()) {
      const auto rule = read_file(scratch_dependencies);
      const auto written = rule ? write_file(dependencies, source.mirror.restore(*rule)) : rule.error();
      if (!written) return written.error();
    }
    std::string text = source.mirror.restore(std::move(finished->out));
    if (call_.last(Kind::only_dependencies)) return text;
    MangledText mangled = mangle_preprocessed(text, session_.limits);
    source.changed = mangled.text != text;
    result_.log += mangled.errors;
    if (!mangled.errors.empty()) result_.status = std::max(result_.status, 1);
    return std::move(mangled.text);
  }

  /// Saves the text under the source's own stem, after which the compiler names its outputs.
  Result<> keep(Item& source, const std::string& text) const {
    const std::string path = source.argument->value();
    // No wrapped compile reads a precompiled header that has anything to mangle, so any valid one serves.
    const bool original_serves = !source.changed || source.argument->language.ends_with("-header");
    if (original_serves && !source.mirror && path != "-" && is_file(path) && !has_disguised_macro())
      return {};
    source.preprocessed = concat(parent_path(source.scratch), '/', without_extension(file_name(path)), ".ii");
    return write_file(source.preprocessed, text);
  }

  [[nodiscard]] bool has_disguised_macro() const {
    return std::ranges::any_of(call_.arguments, [](const HostArgument& one) {
      return one.kind == Kind::macro && disguise_macro(one.value(), Disguised::uncommon) != one.value();
    });
  }

  /// g++ and clang++ take a `.c` file for C++.
  [[nodiscard]] std::string second_language(const HostArgument& source) const {
    const bool as_cxx = source.language.starts_with("c++") ||
                        (source.stated_language == "none" && contains(file_name(session_.compiler), "++"));
    if (source.language.ends_with("-header")) return as_cxx ? "c++-header" : "c-header";
    return as_cxx ? "c++-cpp-output" : "cpp-output";
  }

  [[nodiscard]] Strings second_command() const {
    const auto is_replaced = [](const Item& one) { return !one.preprocessed.empty(); };
    const bool all_replaced = std::ranges::all_of(sources_, is_replaced);
    constexpr Kind done_with[] = {Kind::charset,
                                  Kind::precompiled_header,
                                  Kind::forced_include,
                                  Kind::macro,
                                  Kind::write_dependencies,
                                  Kind::dependency_file,
                                  Kind::dependency_target};
    Strings words = {session_.compiler};
    auto source = sources_.begin();
    std::string language = "none";
    for (const HostArgument& argument : call_.arguments) {
      const bool is_file = argument.kind == Kind::source || argument.kind == Kind::operand;
      const Item* item = argument.kind == Kind::source ? &*source++ : nullptr;
      const bool replaced = item && is_replaced(*item);
      if (is_file) {
        const std::string wanted = replaced ? second_language(argument) : argument.stated_language;
        if (std::exchange(language, wanted) != wanted) extend(words, {"-x", wanted});
      }
      const bool needless =
          std::ranges::count(done_with, argument.kind) != 0 || argument.words.front() == "-MP";
      if (argument.kind == Kind::language || (all_replaced && needless)) continue;
      extend(words, replaced ? Strings{item->preprocessed} : argument.words);
    }
    extend(words, host_.log_options);
    if (host_.is_clang) {
      extend(words, {"-Wno-unknown-warning-option", "-Wno-gnu-line-marker"});
    } else if (std::ranges::any_of(sources_, [&](const Item& one) {
                 return is_replaced(one) && may_excuse_fallthrough(one.input->unit);
               })) {
      words.emplace_back("-Wno-implicit-fallthrough");
    }
    return words;
  }

  /// What the compiler says of the user's own spelling, where it still sees macros and comments.
  Result<HostRun> second_opinion(bool of_every_pass) const {
    const Strings mode =
        of_every_pass ? Strings{"-S", "-o", session_.folder + "/opinion.s"} : Strings{"-fsyntax-only"};
    HostRun opinion;
    for (const Item& source : sources_) {
      const auto finished = read(source, mode);
      if (!finished) return finished.error();
      opinion.status = std::max(opinion.status, finished->ending.status);
      opinion.log += source.mirror.restore_log(finished->err);
    }
    return opinion;
  }

  /// The second step.
  Result<> compile() {
    Command command{second_command()};
    auto finished = glyphcc::run(command, {.capture_out = false, .share_input = true});
    if (!finished) return finished.error();
    if (has_doubtful_warning(finished->err, host_.is_clang)) {
      const bool failed = finished->ending.status != 0;
      const auto opinion = second_opinion(failed);
      if (!opinion) return opinion.error();
      if (failed && opinion->status == 0) {
        command.arguments.emplace_back("-w");
        finished = glyphcc::run(command, {.capture_out = false});
        if (!finished) return finished.error();
      }
      finished->err = confirmed(finished->err, opinion->log, host_.is_clang);
    }
    result_.status = finished->ending.status;
    result_.log += finished->err;
    return {};
  }

  const HostCall& call_;
  const Session& session_;
  const HostCompiler host_;
  std::vector<Item> sources_;
  HostRun result_;
};

}  // namespace

Result<HostRun> run_in_two_steps(const HostCall& call, const std::vector<Input>& inputs,
                                 const Session& session) {
  return TwoSteps(call, inputs, session).run();
}

HostCompiler identify(const std::string& program) {
  HostCompiler clang{true, {"-Qunused-arguments", "-fno-caret-diagnostics"}};
  if (contains(file_name(real_path(find_program(program))), "clang")) return clang;
  const std::string byte_columns = "-fdiagnostics-column-unit=byte";  // GCC before 11 has no other unit.
  const auto answer = run({{program, byte_columns, "--version"}});
  if (answer && contains(answer->out, "clang version")) return clang;
  return {false, answer && answer->err.empty() ? Strings{byte_columns} : Strings{}};
}

}  // namespace glyphcc::wrap
