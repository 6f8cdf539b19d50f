#include "wrap/nvcc_call.h"

#include <algorithm>

#include "wrap/host_call.h"

namespace glyphcc::wrap {
namespace {

/// nvcc's options that take a list, and the host compiler's option for each element.
constexpr std::pair<std::string_view, std::string_view> list_options[] = {
    {"-I", "-I"},
    {"--include-path", "-I"},
    {"-isystem", "-isystem"},
    {"--system-include", "-isystem"},
    {"-D", "-D"},
    {"--define-macro", "-D"},
    {"-U", "-U"},
    {"--undefine-macro", "-U"},
    {"-include", "-include"},
    {"--pre-include", "-include"},
    {"-Xcompiler", ""},
    {"--compiler-options", ""},
};

/// Those whose value could be taken for an input. Any other is harmless, since only files that exist count.
constexpr std::string_view other_options =
    "-o --output-file -MF --dependency-output -MT --dependency-target-name -Xlinker --linker-options -Xptxas "
    "-Xcudafe -Xfatbin -Xnvlink -run-args --run-args -time --time";

/// Splits at commas, but for those behind a backslash.
Strings elements(std::string_view list) {
  Strings all(1);
  for (size_t at = 0; at < list.size(); ++at) {
    if (list.substr(at).starts_with("\\,")) {
      all.back() += list[++at];
    } else if (list[at] == ',') {
      all.emplace_back();
    } else {
      all.back() += list[at];
    }
  }
  return all;
}

/// If `words[at]` is `option`, gives its value and leaves `at` on the last word of it.
std::optional<std::string> value_of(std::string_view option, const Strings& words, size_t& at) {
  std::string_view word = words[at];
  if (!consume(word, option)) return std::nullopt;
  if (word.empty()) return at + 1 < words.size() ? std::optional(words[++at]) : std::nullopt;
  return consume(word, "=") || option.size() == 2 ? std::optional<std::string>(word) : std::nullopt;
}

bool read_list_option(const Strings& words, size_t& at, Strings& host_words) {
  for (const auto& [option, host_option] : list_options) {
    const auto value = value_of(option, words, at);
    if (!value) continue;
    for (const std::string& element : elements(*value))
      extend(host_words,
             host_option.empty() ? split_words(element) : Strings{std::string(host_option), element});
    return true;
  }
  return false;
}

}  // namespace

NvccCall parse_nvcc_call(const Strings& words) {
  NvccCall call;
  Strings host_words;
  Strings operands;
  bool language_is_stated = false;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (!word.starts_with('-') || word == "-") {
      operands.push_back(word);
    } else if (value_of("-x", words, at) || value_of("--x", words, at)) {
      language_is_stated = true;
    } else if (is_listed(word, other_options)) {
      ++at;
    } else if (!read_list_option(words, at, host_words)) {
      call.shows_source_in_ptx |= is_source_in_ptx(word);
      if (word.starts_with("-finput-charset=") || word.starts_with("-iquote")) host_words.push_back(word);
      if (word == "-iquote" && at + 1 < words.size()) host_words.push_back(words[++at]);
    }
  }
  for (const std::string& operand : operands) {
    const bool is_source = language_is_stated || !language_of(operand).empty();
    if (is_source) call.sources.push_back(operand);
    call.has_objects |= !is_source && operand.ends_with(".o");
  }
  call.flags = parse_host_call(host_words).flags();
  return call;
}

bool is_source_in_ptx(std::string_view word) { return word == "-src-in-ptx" || word == "--source-in-ptx"; }

}  // namespace glyphcc::wrap
