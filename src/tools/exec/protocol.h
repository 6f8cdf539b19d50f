// What the shim and its helper process say to each other, in `wire`'s encoding. Both are of one build.
//
// The shim sends a `Request`. The helper answers with `Step`s, and the shim with an `Attempt` or a list of
// `Embedding`s for each but the last.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compilers/nvrtc/call.h"
#include "os/exec_variables.h"
#include "text/embedding.h"

namespace glyphcc::exec {

/// The first argument with which the glyphcc program becomes a helper, and where it finds its socket.
constexpr std::string_view helper_argument = "--exec-helper";
constexpr int helper_descriptor = 3;

/// All that NVRTC is given for one compile.
struct Input {
  std::string name;
  std::string source;
  std::vector<NamedText> headers;
  Strings name_expressions;
  Strings options;
  PchHeap heap;
  bool records_reads = false;
  std::string header_folder;  ///< For an OpenCL build, which takes no headers from memory.
};

/// What NVRTC made of an `Input`.
struct Attempt {
  int result = nvrtc_success;
  std::string log;
  std::string cubin;
  std::string ptx;  ///< Also where ptxas has failed.
  Strings lowered_names;
  uint64_t heap_needed = 0;
  Snapshot reads;
  Strings warnings;  ///< glyphcc's own among those of the log, each as its text.

  Strings
      ascii_names;  ///< Of OpenCL source that was rewritten: those that look mangled, and were written so.
};

struct Request {
  enum class Kind {
    compile,
    locate,  ///< The log in `original`, of an input that has compiled as it is.
    compile_opencl,
    build_opencl,

    // Questions, whose answer is the log of the one step.
    explain_option,         ///< NVRTC has refused one with the log in `original`.
    explain_missed_kernel,  ///< The driver has not found `subject`, which `input` may declare.
    explain_newer_ptx,      ///< The source is the start of PTX that the driver `subject` cannot read.
    locate_opencl,          ///< The input was built as it is, with the log in `original`.
    mangle_name,            ///< Of `subject`.
    restore_names,          ///< In `subject`, but for the name expressions, which were written so.
    restore_likely_names,   ///< The same, where those only may have been.
  };
  Kind kind = Kind::compile;
  std::string folder;  ///< The program's working folder.
  std::string library;
  int major = 0;
  int minor = 0;
  Input input;
  Attempt original;
  std::string subject;

  std::string own_options;    ///< As in `options_variable`.
  bool must_compile = false;  ///< A stored result will not do.
  std::string header_cache;   ///< As in `header_cache_variable`.
  std::string header_folder;  ///< Where another of this program's helpers keeps its precompiled headers.
};

struct Step {
  bool last = false;

  /// Asks where the program's author has written the request's source. These are the line and the column of
  /// each diagnostic in it.
  std::optional<std::vector<uint32_t>> spots;

  /// To be compiled, unless the step is one of those above. Nothing stands for the program's own.
  std::optional<Input> input;

  // The rest is of the last step.
  Attempt verdict;         ///< What the program is to see of the latest attempt. An empty image is unchanged.
  bool is_stored = false;  ///< The verdict is all that there is, since nothing was compiled for it.
  bool is_unlocated = false;  ///< The log is NVRTC's own, and `locate` would improve it.
  std::string header_folder;
  std::string remarks;  ///< For standard error.
};

/// In the helper: diagnostics as the text of a log.
using Report = std::function<std::string(std::vector<Diagnostic>)>;

/// Whether NVRTC may end a comment elsewhere than other compilers: at a lone CR, or a backslash and blanks.
inline bool has_odd_line_end(std::string_view text) {
  for (const char c : {'\\', '\r'}) {
    for (size_t at = 0; (at = text.find(c, at)) < text.size(); ++at) {
      const size_t next = text.find_first_not_of(" \t", at + 1);
      if (c == '\r' ? text.substr(at + 1, 1) != "\n"
                    : next > at + 1 && next < text.size() && text[next] < ' ')
        return true;
    }
  }
  return false;
}

/// Whether it is ASCII that any compiler reads alike. NVRTC cuts a universal character name to a byte.
inline bool is_surely_plain(std::string_view text) {
  return is_ascii(text) && text.find('\0') == std::string_view::npos && !contains(text, "\\u") &&
         !contains(text, "\\U") && !contains(text, "\\N") && !has_odd_line_end(text);
}

/// Whether `is_plain` holds for each of its texts.
bool has_only(const Input& input, const auto& is_plain) {
  const auto is_word_plain = [](std::string_view word) { return is_surely_plain(word); };
  return is_plain(input.source) && std::ranges::all_of(input.headers, is_plain, &NamedText::text) &&
         std::ranges::all_of(input.name_expressions, is_word_plain) &&
         std::ranges::all_of(input.options, is_word_plain);
}

constexpr std::string_view missing_header_text = "open source file \"";

/// Whether the one error in NVRTC's log is a header that it has not found.
inline bool only_misses_header(std::string_view log) {
  return contains(log, missing_header_text) && !contains(log, "): error");
}

/// Jitify and its kin compile again and again, each time adding the header that the log asks for. They
/// are known by the standard headers that they bring. Nobody else reads those hundreds of logs.
inline bool gathers_headers(const Input& input) {
  return std::ranges::any_of(input.headers, [](const NamedText& header) {
    return header.name.starts_with("jitify") || header.name == "stddef.h" || header.name == "stdint.h" ||
           header.name == "cstddef" || header.name == "cstdint";
  });
}

/// Leaves a program in the state of one that failed to compile, and still has its options checked.
inline Input failing_input(const Input& input) { return {input.name, "#error\n", {}, {}, input.options}; }

}  // namespace glyphcc::exec
