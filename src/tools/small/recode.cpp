// `glyphcc recode`.
#include <algorithm>
#include <unordered_set>

#include "cli/command.h"
#include "options/sources.h"
#include "os/files.h"
#include "os/paths.h"
#include "os/write_guard.h"
#include "text/decode.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

Error refusal(const std::string& path, std::string_view reason) {
  return {concat("'", path, "' is not recoded, since ", reason), Status::source_error};
}

struct Wishes {
  bool marks = false;
  /// The command is the cure for `ambiguous-charset`: it names this file alone, and no charset.
  bool says_utf8 = false;
};

/// What a file is to become.
struct Recoded {
  std::string bytes;
  bool is_converted = false;  ///< Otherwise it was UTF-8, and has at most gained a mark.
  bool is_in_doubt = false;   ///< It is left with no mark, and is also valid in its legacy charset.
};

Result<Recoded> recoded(const std::string& path, const std::string& bytes, const Flags& flags,
                        Wishes wishes) {
  if (bytes.starts_with(utf8_mark) && is_utf8(bytes)) return Recoded{bytes};
  const std::string charset = flags.charset_of(path);
  const bool is_certain = flags.names_charset_of(path);
  const bool marks = wishes.marks;
  if (bytes.find('\0') == std::string::npos && is_utf8(bytes) &&
      (!is_ascii(bytes) || is_built_on_ascii(charset))) {
    // An entry that names the file may be left from before an earlier run.
    const bool is_in_doubt = may_be_legacy(bytes, charset);
    if (is_in_doubt && !is_certain && marks && !wishes.says_utf8)
      return refusal(path, concat("it is valid as UTF-8 and as ", charset,
                                  "; if it is UTF-8, run 'glyphcc recode --bom' on it alone, ",
                                  "and else name it in a 'files' entry of .glyphcc.yaml"));
    if (!is_in_doubt || !is_certain)
      return Recoded{.bytes = concat(marks ? utf8_mark : "", bytes), .is_in_doubt = is_in_doubt && !marks};
  }

  const auto text = decode(bytes, charset);
  if (!text) return text.error();
  const std::string doubt = has_mark(bytes) && !is_utf8(*text) ? "some of it is not what its mark says"
                            : text->find('\0') != std::string::npos
                                ? "it holds NUL, as UTF-16 with no mark does"
                                : doubt_about(*text, bytes, charset, is_certain);
  if (!doubt.empty()) return refusal(path, doubt + "; give its encoding with --input-charset");
  const auto exact = decode_exactly(bytes, charset);
  if (!exact) return refusal(path, concat("it would not convert back to the same bytes of ", charset));
  // Without a mark, the entry would have the next run convert this text again.
  const bool needs_mark = marks || (is_certain && may_be_legacy(*exact, charset));
  return Recoded{.bytes = concat(needs_mark ? utf8_mark : "", *exact), .is_converted = *exact != bytes};
}

class Recoder {
 public:
  explicit Recoder(const Arguments& arguments) : arguments_(arguments), project_(arguments) {}

  int run() {
    if (!arguments_.has(Option::input)) return fail({"recode takes files or folders; see --help"});
    for (const std::string& input : arguments_.values(Option::input)) {
      const auto paths = is_folder(input) ? find_sources(input, project_) : Strings{input};
      if (!paths) note(paths.error());
      for (const std::string& path : paths ? *paths : Strings()) {
        if (const auto done = seen_.insert(real_path(path)).second ? recode(path, path == input) : Result<>();
            !done)
          note(done.error());
      }
    }
    const bool only_checks = arguments_.has(Option::check);
    print_error(
        concat(counted(seen_.size(), "file"), ", ", changed_, only_checks ? " to change\n" : " changed\n"));
    if (!only_checks && has_stale_settings_)
      print_error(
          "glyphcc: note: the files are UTF-8 now, so take their charset out of .glyphcc.yaml and the "
          "build\n");
    return std::max(status_, only_checks && changed_ != 0 ? 1 : 0);
  }

 private:
  void note(const Error& error) { status_ = std::max(status_, fail(error)); }

  Result<> recode(const std::string& path, bool is_named) {
    if (path == "-") return Error{"recode rewrites files in place, so it takes no standard input"};
    const auto flags = project_.settings_for(path);
    if (!flags) return flags.error();
    if (source_kind(path) == SourceKind::none && flags->language == Language::unstated)
      return refusal(path, "its name is not that of a C, C++, CUDA or OpenCL file; give -x if it is one");
    const auto bytes = read_file(path, flags->limits.file_size);
    if (!bytes) return bytes.error();
    const bool says_utf8 =
        is_named && arguments_.values(Option::input).size() == 1 && !arguments_.has(Option::charset);
    const auto fresh = recoded(path, *bytes, *flags, {arguments_.has(Option::mark), says_utf8});
    if (!fresh) return fresh.error();
    if (!fresh->is_converted && !is_ascii(*bytes)) {
      const std::string doubt =
          concat(", unless it is ", flags->charset_of(path), "; if so, say that in a 'files' entry");
      print_error(concat("glyphcc: note: '", printable(path), "' is UTF-8 already",
                         fresh->is_in_doubt ? doubt : "", '\n'));
    }
    if (fresh->bytes == *bytes) return {};
    if (!arguments_.has(Option::check)) {
      if (auto written = rewrite_file(path, *bytes, fresh->bytes); !written) return written;
    }
    const auto is_of_settings = [](const CharsetRule& rule) {
      return !rule.pattern.empty() && !is_utf8_charset(rule.charset);
    };
    has_stale_settings_ |= fresh->is_converted && std::ranges::any_of(flags->charsets, is_of_settings);
    ++changed_;
    print(printable(path) + '\n');
    return {};
  }

  const Arguments& arguments_;
  Project project_;
  std::unordered_set<std::string> seen_;
  size_t changed_ = 0;
  bool has_stale_settings_ = false;
  int status_ = 0;
};

int run_recode(const Arguments& arguments) { return Recoder(arguments).run(); }

}  // namespace

constexpr CommandInfo recode_command{
    "recode",
    "PATH... [--input-charset NAME] [--bom] [--check]",
    "Rewrite sources as UTF-8, in place",
    R"(It prints each file that it changes. Line ends, owners and links stay. A file that is valid UTF-8 is left
as it is, and one that would not convert back to the same bytes is refused.

example:
  glyphcc recode src --input-charset=gbk --bom
)",
    group::decoding | group::recode_only,
    run_recode};

}  // namespace glyphcc::cli
