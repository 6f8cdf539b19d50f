#include "options/table.h"

#include <algorithm>

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include "support/files.h"
#include "support/paths.h"
#include "support/threads.h"
#include "text/decode.h"

namespace glyphcc {
namespace {

using enum Option;
using Form = OptionInfo::Form;

// clang-format off
constexpr OptionInfo options[] = {
  {output, "-o --output --output-file", Form::value, group::output, "OUT", "where to write; - is standard output"},
  {emit, "--emit", Form::value, group::compile_only, "KIND", "ptx, cubin, fatbin, ltoir, h or bin; default: by OUT's extension"},
  {name, "--name", Form::value, group::compile_only, "EXPR", "instantiate a kernel or variable, such as 'θ<float>'"},
  {symbol_map, "--symbol-map", Form::value, group::naming, "FILE", "write each name's linker symbol, as JSON"},
  {symbols, "--symbols", Form::value, group::naming, "KIND", "mangled, or original for C-linkage names in a cubin"},
  {keep, "--keep", Form::value, group::compile_only, "DIR", "keep the ASCII files and the compiler's own log"},
  {write_dependencies, "-MD -MMD", Form::flag, group::compile_only, "", "write a dependency file for make or ninja"},
  {dependency_file, "-MF", Form::joined, group::compile_only, "FILE", "its name; default: OUT with .d"},
  {dependency_target, "-MT", Form::joined, group::compile_only, "NAME", "its target; default: OUT"},
  {fix, "--fix", Form::flag, group::check_only, "", "apply the fixes that are certain"},
  {check, "--check", Form::flag, group::sanitize_only, "", "write nothing; list what would change"},
  {update, "--update", Form::flag, group::verify_only, "", "rewrite the expectations to match"},
  {junit, "--junit", Form::value, group::verify_only, "FILE", "write a JUnit report"},
  {database, "-p", Form::value, group::project, "BUILD", "the folder with compile_commands.json"},

  {include_dir, "-I --include-path", Form::joined, group::including, "DIR", "search DIR for headers"},
  {system_dir, "-isystem --system-include", Form::joined, group::including, "DIR", ""},
  {define, "-D --define-macro", Form::joined, group::including, "NAME[=VALUE]", "define a macro"},
  {undefine, "-U --undefine-macro", Form::joined, group::including, "NAME", "undefine a macro"},
  {forced_include, "-include --pre-include", Form::value, group::including, "FILE", "include FILE first"},
  {arch, "-arch --gpu-architecture", Form::value, group::target, "ARCH", "sm_90, compute_75 or native"},
  {arch, "--device", Form::value, group::target, "DEVICE", "an OpenCL device, as 'glyphcc platforms' lists it; default: the first"},
  {gencode, "-gencode --generate-code", Form::value, group::target, "SPEC", ""},
  {nvrtc, "--nvrtc", Form::value, group::target, "LIB", "the NVRTC library or its toolkit folder; also GLYPHCC_NVRTC"},
  {standard, "-std --std", Form::value, group::compiling, "STD", "c++11 to c++20"},
  {language, "-x --x", Form::joined, group::compiling, "LANG", "cu or cl; default: by the file's extension"},
  {relocatable, "-rdc --relocatable-device-code -dc --device-c", Form::optional, group::passing, "", "relocatable device code, for 'glyphcc link'"},
  {backend, "--backend", Form::value, group::compiling, "NAME", "auto, nvrtc, nvcc, opencl, or none for the Unicode checks alone"},
  {no_cache, "--no-cache -no-cache", Form::flag, group::compiling, "", "use neither glyphcc's cache nor NVRTC's"},
  {verbose, "-v --verbose", Form::flag, group::passing, "", "show what the compiler is given"},
  {compiler_value, "-maxrregcount --maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad "
   "-diag-suppress --diag-suppress -diag-error --diag-error -diag-warn --diag-warn -Xptxas --ptxas-options -dopt --dopt "
   "-split-compile --split-compile -opt-info --optimization-info -Ofc --Ofast-compile -frandom-seed --frandom-seed "
   "-pch-dir --pch-dir -create-pch --create-pch -use-pch --use-pch -time --time -jtd --jump-table-density",
   Form::value, group::passing, "", ""},
  {nvcc_value, "-Xcompiler --compiler-options -ccbin --compiler-bindir -Xcudafe -Xlinker --linker-options -Xfatbin "
   "-Xnvlink -code --gpu-code -cudart --cudart -t --threads -default-stream --default-stream",
   Form::value, group::passing, "", ""},
  {nvcc_flag, "-O0 -O1 -O2 -O3 -g -c --compile -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
   "--expt-relaxed-constexpr -expt-relaxed-constexpr --expt-extended-lambda -expt-extended-lambda --extended-lambda "
   "-extended-lambda -Wno-deprecated-gpu-targets -Wreorder -fPIC -pthread",
   Form::flag, group::passing, "", ""},

  {style, "--style", Form::value, group::style, "STYLE", "mangled (_u03B8) or ucn (\\u03B8)"},
  {charset, "--input-charset -finput-charset", Form::value, group::reading, "NAME", "the encoding of files with no byte-order mark; default: UTF-8"},
  {warning, "-W", Form::prefix, group::running, "[no-][error=]NAME", "control one warning; -Werror and -w control all"},
  {warning, "-w --disable-warnings", Form::flag, group::running, "", ""},
  {max_file_size, "--max-file-size", Form::value, group::reading, "SIZE", "default: 64M"},
  {max_include_depth, "--max-include-depth", Form::value, group::reading, "N", "default: 200"},
  {max_bracket_depth, "--max-bracket-depth", Form::value, group::reading, "N", "default: 2000"},
  {max_identifier_length, "--max-identifier-length", Form::value, group::reading, "BYTES", "default: 4096"},
  {timeout, "--timeout", Form::value, group::running, "SECONDS", "the time for one compile; default: 600"},
  {max_memory, "--max-memory", Form::value, group::running, "SIZE", "the memory for one compile; default: 8G"},
  {diagnostics_format, "--diagnostics-format", Form::value, group::reporting, "FORMAT", "text, msvc, or json or sarif on standard output"},
  {color, "--color -fcolor-diagnostics -fdiagnostics-color", Form::optional, group::reporting, "", "colour diagnostics; =never or =auto"},
  {no_color, "--no-color -fno-color-diagnostics", Form::flag, group::reporting, "", ""},
  {jobs, "-j --jobs", Form::joined, group::parallel, "N", "work on N things at once; default: one a core"},
  {help, "--help -h", Form::flag, ~0U, "", "show this text"},
};
// clang-format on

struct Match {
  const OptionInfo* option = nullptr;
  std::string_view spelling;
  std::optional<std::string_view> value;
};

/// A whole spelling beats one that only starts the word: `-include` is not `-I nclude`.
Match match(std::string_view word) {
  Match partial;
  const std::string_view head = word.substr(0, word.find('='));
  for (const OptionInfo& option : options) {
    for (const std::string_view spelling : split(option.spellings, ' ')) {
      if (word == spelling) return {&option, spelling, std::nullopt};
      if (head == spelling && option.form != Form::flag)
        return {&option, spelling, word.substr(head.size() + 1)};
      const bool may_join = option.form == Form::joined || option.form == Form::prefix;
      if (may_join && !spelling.starts_with("--") && word.starts_with(spelling)) {
        partial = {&option, spelling, word.substr(spelling.size())};
      }
    }
  }
  return partial;
}

Result<> expand_into(Strings& out, const Strings& words, std::string_view folder, Strings* read, int depth) {
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view path = words[i];
    if ((path == "--options-file" || path == "-optf") && i + 1 < words.size()) {
      path = words[++i];
    } else if (!consume(path, "@") && !consume(path, "--options-file=") && !consume(path, "-optf=")) {
      out.push_back(words[i]);
      continue;
    }
    if (depth > 32) return Error{concat("the response file '", path, "' includes itself")};
    if (read) read->push_back(join_path(folder, path));
    auto bytes = read_file(join_path(folder, path), 64 << 20);
    if (!bytes) return Error{bytes.error().message};
    const auto text = decode(std::move(*bytes), {});
    if (!text) return text.error();
    if (auto nested = expand_into(out, split_words(*text), folder, read, depth + 1); !nested) return nested;
  }
  return {};
}

}  // namespace

std::span<const OptionInfo> option_table() { return options; }

std::optional<std::string> Arguments::last(Option id) const {
  const auto found =
      std::find_if(all.rbegin(), all.rend(), [&](const Argument& one) { return one.id == id; });
  return found == all.rend() ? std::nullopt : std::optional(found->value);
}

Strings Arguments::values(Option id) const {
  Strings out;
  for (const Argument& argument : all) {
    if (argument.id == id) out.push_back(argument.value);
  }
  return out;
}

Strings split_words(std::string_view text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

Result<Strings> expand_response_files(const Strings& words, std::string_view folder, Strings* read) {
  Strings out;
  if (const auto done = expand_into(out, words, folder, read, 0); !done) return done.error();
  return out;
}

Result<Arguments> parse_arguments(const Strings& words, unsigned groups) {
  Arguments parsed;
  bool only_inputs = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (only_inputs || word == "-" || !word.starts_with('-')) {
      parsed.all.push_back({input, {}, word});
      continue;
    }
    if (word == "--") {
      only_inputs = true;
      continue;
    }
    auto [option, spelling, value] = match(word);
    if (!option && (groups & group::passing) != 0) {
      parsed.all.push_back({unknown, word, {}});
      continue;
    }
    if (!option || ((option->group & groups) == 0 && option->id != help)) {
      return Error{concat(option ? "the option '" : "unknown option '", word,
                          option ? "' does not apply here" : "'", "; see --help")};
    }
    const bool has_next = i + 1 < words.size();
    if (!value && (option->form == Form::value || option->form == Form::joined)) {
      if (!has_next) return Error{concat("the option '", word, "' needs a value; see --help")};
      value = words[++i];
    } else if (!value && option->form == Form::optional && has_next &&
               (words[i + 1] == "true" || words[i + 1] == "false")) {
      value = words[++i];
    } else if (word == "-Werror" && has_next && words[i + 1] == "all-warnings") {
      ++i;  // nvcc's spelling.
    }
    parsed.all.push_back({option->id, std::string(spelling), std::string(value.value_or(""))});
  }
  return parsed;
}

Result<unsigned> lanes_of(const Arguments& arguments) {
  const auto value = arguments.last(Option::jobs);
  if (!value) return core_count();
  const auto number = to_number(*value);
  if (!number || *number == 0 || *number > 1024)
    return Error{concat("'", *value, "' is not a value of -j; give a number from 1 to 1024")};
  return *number;
}

Result<size_t> choose(const Argument& argument, const Strings& choices) {
  const auto found = std::ranges::find(choices, argument.value);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  return Error{concat("'", argument.value, "' is not a value of ", argument.spelling, "; use one of ",
                      join(choices, ", "))};
}

}  // namespace glyphcc
