// The lexical pass: one file's text to ASCII with the same meaning, and what else the lexer saw.
//
// It depends on nothing but that text and `Dialect`, and it covers every branch. What it cannot know
// (which branches are live, what macros do to a literal) it records, for preprocess.cpp to settle.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <glyphcc/names.h>

#include "base/catalogue.h"
#include "options/flags.h"
#include "source/file_index.h"
#include "source/literals.h"
#include "text/source_map.h"

namespace glyphcc {

struct Dialect {
  Style style = Style::mangled;
  bool trigraphs = false;
  Limits limits;
  Mapping mapping = Mapping::keep;
  ExecCharset exec_charset;
};

/// Whether the preprocessor reaches a place, as far as the lexer can tell. `#if 0` is `never`.
enum class Reach : uint8_t { always, maybe, never };

/// One of glyphcc's own diagnostics, before it has a line and column.
///
/// For an error, the output has a token that no compiler accepts. So if the branch is taken for
/// dead by mistake, the compile fails and does not go on with a guess.
struct Finding {
  Check check{};
  SourceRange range;
  std::string message;
  Reach reach = Reach::always;
  std::vector<Replacement> fixes;
  bool certain = false;  ///< The fixes are surely what the user meant, so `--fix` may apply them.

  /// A note about another place, which may be in another file. There is none if `note` is empty.
  std::string note;
  FileIndex note_file;
  SourceRange note_range;
};

/// What the search for a header found. With neither field set, it found nothing.
struct IncludeTarget {
  std::optional<FileIndex> file;  ///< One of the user's files.
  bool is_external = false;       ///< A header of the toolkit or a stand-in, which the unit does not hold.

  bool operator==(const IncludeTarget&) const = default;
};

struct Include {
  enum class Kind : uint8_t { include, include_next, has_include, has_include_next };
  Kind kind = Kind::include;
  SourceRange range;      ///< The header's name with its delimiters; for a test, the whole expression.
  SourceRange directive;  ///< The word `include` or `include_next`.
  std::string name;
  bool angled = false;
  Reach reach = Reach::always;
  bool computed = false;  ///< Macros give its name, which is empty until they have been expanded.

  static constexpr IncludeTarget missing{};
  static constexpr IncludeTarget external{.is_external = true};
  IncludeTarget target = missing;
  bool is_refused = false;   ///< The header may be there, but glyphcc could not read it.
  std::string toolkit_path;  ///< Where an `#include_next` has found a header of the toolkit.

  [[nodiscard]] bool is_next() const { return kind == Kind::include_next || kind == Kind::has_include_next; }
  [[nodiscard]] bool is_test() const { return kind == Kind::has_include || kind == Kind::has_include_next; }
};

/// A name that has a non-ASCII character, or an ASCII name that looks like the result of mangling.
struct Name {
  std::string spelling;  ///< In NFC.
  SourceRange first;
};

/// A literal whose ASCII spelling depends on how it is used.
struct Literal {
  SourceRange range;
  LiteralUse use = LiteralUse::narrow;  ///< What the output assumes.
  bool in_macro = false;
  bool exposed = false;  ///< It is in a macro, beside a name, or an argument of what may be a macro.
};

/// `#line`, or a line marker.
struct LineDirective {
  SourceOffset next_line;  ///< The start of the line that gets `number`.
  uint32_t number = 0;     ///< 0 if a macro gives it.
  std::string file;        ///< Empty if the name stays.
};

/// `// glyphcc-ignore(name)`, which covers its own line, and the next if it stands alone.
struct Ignore {
  SourceRange lines;
  std::string name;
};

/// Hints that tell whether running the preprocessor could change the output. A hint may be set needlessly.
struct Traits {
  bool computed_include = false;
  bool stringifies = false;          ///< `#` in a macro, or a call of `assert`.
  bool calls_unknown_macro = false;  ///< A call of an upper-case name that the file does not define.
  bool pastes = false;
  bool wide_literal = false;
  bool name_strings = false;  ///< `asm`, `_Pragma`, or an attribute that names a symbol.
  bool pragma_once = false;
};

struct Normalized {
  Rewritten output;

  /// The few changes after which Clang reads the original as glyphcc does.
  std::vector<Replacement> for_clang;
  std::vector<Finding> findings;
  std::vector<Include> includes;
  std::vector<Name> names;
  std::vector<Literal> literals;
  std::vector<LineDirective> line_directives;
  std::vector<Ignore> ignores;

  /// Places where a macro may make some other literal wide: `L ## x`, `L"a" X`.
  std::vector<SourceOffset> widenings;
  Traits traits;
  ExecCharset exec_charset;  ///< The dialect's, for whatever else is written into the output.

  /// Whether a name or a literal needs rewriting. Comments do not count.
  [[nodiscard]] bool has_unicode() const { return !names.empty() || !literals.empty(); }
};

Normalized normalize(const std::string& text, const Dialect& dialect);

/// Whether sanitizing leaves these bytes as they are: ASCII with no CR, NUL, Ctrl-Z or anything
/// like a universal character name. This is a vectorized scan, many times quicker than the lexer.
bool is_clean(std::string_view bytes);

/// Whether a name is in capitals, or is one of a few well-known macros that are not.
bool looks_like_macro(std::string_view word);

/// Whether this is a macro of Windows' headers that makes a literal wide or narrow by a flag.
bool is_windows_text_macro(std::string_view word);

/// Calls `visit(spelling, range)` for each identifier outside comments and literals, in every branch.
void for_each_name(const std::string& text, const std::function<void(std::string_view, SourceRange)>& visit);

}  // namespace glyphcc
