// Walks a file's tokens, and works out each one's context: its directive, its branch, and for a
// literal what it is joined to. `TokenRewriter` does the rewriting.
#include "source/normalize.h"

#include <algorithm>

#include <llvm/ADT/StringSet.h>

#include "source/literal_checks.h"
#include "source/name_strings.h"
#include "source/token_rewriter.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

using Kind = Token::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

class Normalizer {
 public:
  Normalizer(const std::string& text, const Dialect& dialect)
      : text_(text),
        dialect_(dialect),
        has_nul_(text.find('\0') != std::string::npos),
        lexer_(text, {.trigraphs = dialect.trigraphs}),
        out_(text, dialect, lexer_, result_) {}

  Normalized run() && {
    for (Token token = lexer_.next(); !out_.stopped(); token = lexer_.next()) {
      if (token.starts_line || token.kind == Kind::end) start_line(token);
      if (token.kind == Kind::end) break;
      if (token.kind == Kind::string || (token.kind == Kind::comment && !run_.empty())) {
        add_to_run(token);
      } else {
        if (!run_.empty()) flush_run(token);
        if (!out_.stopped()) visit(token);
      }
    }
    if (!out_.stopped()) flush_run({});
    // Clang gives no token for a comment that is never closed.
    const SourceOffset unclosed(std::min(text_.find('*', seen_.value()), text_.size()));
    close_gap(unclosed);
    if (!out_.stopped()) out_.prose({unclosed, end_of(text_)});
    result_.output = std::move(out_).finish();
    result_.exec_charset = dialect_.exec_charset;
    return std::move(result_);
  }

 private:
  enum class Directive { none, unnamed, define, include, condition, pragma, line, prose, other };

  struct Conditional {
    Reach outer;
    bool taken = false;  ///< An earlier branch is certainly the one.
    bool maybe_taken = false;
    uint32_t depth;
  };

  /// An open parenthesis that tells what the literals within it are.
  struct Call {
    uint32_t depth = 0;
    LiteralUse use = LiteralUse::narrow;
  };

  std::string_view spell(const Token& token) {
    if (token.spliced) return spell_spliced(token);
    return {text_.data() + token.range.begin.value(), token.range.size()};
  }

  [[gnu::noinline]] std::string_view spell_spliced(const Token& token) {
    return scratch_ = token.kind == Kind::string ? lexer_.literal_spelling(token.range)
                                                 : lexer_.cleaned(token.range);
  }

  void close_gap(SourceOffset until) {
    if (has_nul_ && seen_ < until && !out_.stopped()) out_.gap({seen_, until});
  }

  void visit(const Token& token) {
    close_gap(token.range.begin);
    if (out_.stopped()) return;
    seen_ = token.range.end;
    if (token.kind == Kind::comment) return comment(token);
    if (directive_ == Directive::prose) return out_.prose(token.range);
    if (directive_ != Directive::none && header_name(token)) return;
    switch (token.kind) {
      case Kind::word:
      case Kind::number:
      case Kind::unknown:
        if (!out_.word(token)) return;
        seen_ = std::max(seen_, out_.cursor());
        break;
      case Kind::character: out_.literal(token, use_of(token), literal_facts()); break;
      case Kind::open: open(token); break;
      case Kind::close: close(); break;
      case Kind::paste:
        result_.traits.pastes = true;
        if (is_one_of(spell(previous_), {"L", "u", "U", "u8"}))
          result_.widenings.push_back(token.range.begin);
        break;
      default: break;
    }
    if (token.kind == Kind::hash && line_is_empty_) {
      directive_ = Directive::unnamed;
      outer_depth_ = depth_;
      position_ = 0;
    } else if (directive_ != Directive::none) {
      in_directive(token);
    }
    if (token.kind == Kind::word && is_ascii(byte_at(text_, token.range.begin))) after_word(token);
    line_is_empty_ = false;
    before_previous_ = std::exchange(previous_, token);
  }

  // Directives

  void start_line(const Token& token) {
    line_is_empty_ = true;
    if (directive_ == Directive::none) return;
    flush_run({});
    depth_ = outer_depth_;
    if (call_.depth > depth_) call_ = {};
    if (attribute_depth_ > depth_) attribute_depth_ = 0;
    if (lookup_depth_ > depth_) lookup_depth_ = 0;
    if (directive_ == Directive::condition) enter_branch();
    if (directive_ == Directive::line) {
      const SourceOffset end = end_of_line(text_, seen_);
      result_.line_directives.back().next_line = end == end_of(text_) ? token.range.end : end + 1;
    }
    directive_ = Directive::none;
    previous_ = {};
  }

  void in_directive(const Token& token) {
    if (directive_ == Directive::unnamed) return name_directive(token);
    ++position_;
    const bool first = position_ == 1;
    if (directive_ == Directive::condition) {
      condition_ =
          first && token.kind == Kind::number && is_one_of(spell(token), {"0", "1"}) ? spell(token)[0] : '?';
    } else if (directive_ == Directive::define) {
      if (first) defined_.insert(name_of(spell(token)));
      if (token.kind == Kind::hash) result_.traits.stringifies = true;
    } else if (directive_ == Directive::include && first) {
      result_.traits.computed_include |= out_.reach != Reach::never;
      result_.includes.push_back({.kind = include_kind(),
                                  .range = token.range,
                                  .directive = keyword_.range,
                                  .reach = out_.reach,
                                  .computed = true});
    } else if (directive_ == Directive::include && result_.includes.back().computed) {
      result_.includes.back().range.end = token.range.end;
    } else if (directive_ == Directive::line && first) {
      result_.line_directives.back().number = to_number(spell(token)).value_or(0);
    } else if (directive_ == Directive::pragma && first) {
      result_.traits.pragma_once |= spell(token) == "once";
      if (is_one_of(spell(token), {"region", "endregion", "mark"})) directive_ = Directive::prose;
    }
  }

  void name_directive(const Token& token) {
    const std::string_view name = spell(token);
    keyword_ = token;
    directive_ = Directive::other;
    if (name == "define") directive_ = Directive::define;
    if (name == "pragma") directive_ = Directive::pragma;
    if (is_one_of(name, {"include", "include_next", "import"})) directive_ = Directive::include;
    if (is_one_of(name, {"error", "warning"})) directive_ = Directive::prose;
    if (name == "line" || token.kind == Kind::number) {
      directive_ = Directive::line;
      position_ = token.kind == Kind::number ? 1 : 0;
      result_.line_directives.push_back(
          {.next_line = token.range.end, .number = to_number(name).value_or(0)});
    }
    if (name.starts_with("if")) {
      conditionals_.push_back({.outer = out_.reach, .depth = depth_});
    } else if (conditionals_.empty() || !(name.starts_with("elif") || name == "else" || name == "endif")) {
      return;
    }
    const Conditional& current = conditionals_.back();
    out_.reach = current.taken ? Reach::never : current.outer;
    if (name == "endif") {
      out_.reach = current.outer;
      conditionals_.pop_back();
      return;
    }
    outer_depth_ = current.depth;  // Each branch may open the same bracket.
    directive_ = Directive::condition;
    condition_ = name == "else" ? '1' : '?';
  }

  void enter_branch() {
    Conditional& current = conditionals_.back();
    const bool certain = condition_ == '1' && !current.maybe_taken;
    const Reach own = current.taken || condition_ == '0' ? Reach::never
                      : certain                          ? Reach::always
                                                         : Reach::maybe;
    out_.reach = std::max(current.outer, own);
    current.taken |= condition_ == '1';
    current.maybe_taken |= condition_ == '?';
  }

  Include::Kind include_kind() {
    return spell(keyword_) == "include_next" ? Include::Kind::include_next : Include::Kind::include;
  }

  /// If a header's name must stand at `token`, reads its `"name"` or `<name>`, which has no escapes.
  bool header_name(const Token& token) {
    const std::string_view test = spell(before_previous_);
    const bool is_test =
        previous_.kind == Kind::open && is_one_of(test, {"__has_include", "__has_include_next"});
    if (!is_test && (directive_ != Directive::include || position_ != 0)) return false;
    const char opening = byte_at(text_, token.range.begin);
    Include include{.angled = opening == '<', .reach = out_.reach};
    SourceOffset at = token.range.begin + 1;
    bool closed = false;
    while ((opening == '<' || opening == '"') && at < end_of(text_) && byte_at(text_, at) != '\n' &&
           !closed) {
      const char c = lexer_.read(at);
      closed = c == (include.angled ? '>' : '"');
      if (!closed) include.name += c;
    }
    if (!closed || at > end_of(text_) || include.name.find_first_of({"\0\x1A\n", 3}) != std::string::npos) {
      result_.traits.computed_include |= is_test && out_.reach != Reach::never;
      return false;
    }
    include.range = {token.range.begin, at};
    if (!is_test) {
      include.directive = keyword_.range;
      include.kind = include_kind();
    } else {
      include.kind = test == "__has_include" ? Include::Kind::has_include : Include::Kind::has_include_next;
      lexer_.seek(at);
      Token closing = lexer_.next();
      while (closing.kind == Kind::comment) closing = lexer_.next();
      if (spell(closing) != ")" || closing.starts_line) {
        lexer_.seek(token.range.end);
        return false;
      }
      include.range = {before_previous_.range.begin, closing.range.end};
    }
    result_.includes.push_back(std::move(include));
    lexer_.seek(seen_ = at);
    ++position_;
    previous_ = {};
    return true;
  }

  void line_file(const Token& token) {
    const LiteralParts parts = split_literal(spell(token));
    result_.line_directives.back().file = narrow_value(parts);
    if (auto finding = check_line_path(parts, token, text_)) out_.report(std::move(*finding));
  }

  // Code

  /// The last answer is kept, since one long line may have many comments.
  SourceRange line_around(SourceOffset at) {
    if (at < line_.begin || at >= line_.end)
      line_ = {SourceOffset(text_before(text_, at).rfind('\n') + 1), end_of_line(text_, at)};
    return line_;
  }

  void comment(const Token& token) {
    constexpr std::string_view marker = "glyphcc-ignore(";
    const std::string_view text = token.range.in(text_);
    if (const size_t at = text.find(marker); at != std::string_view::npos) {
      const std::string_view list = text.substr(at + marker.size());
      const SourceOffset begin = line_around(token.range.begin).begin;
      SourceOffset end = line_around(token.range.end).end;
      if (line_is_empty_ && trim(SourceRange{token.range.end, end}.in(text_)).empty())
        end = end_of_line(text_, end + 1);
      const SourceRange lines{begin, end + 1};
      for (const std::string_view name : split(list.substr(0, list.find(')')), ',')) {
        result_.ignores.push_back({lines, std::string(trim(name))});
      }
    }
    out_.comment(token);
  }

  void after_word(const Token& token) {
    const std::string_view word = spell(token);
    result_.traits.stringifies |= word == "assert";
    if (word.size() <= 7 && is_asm_keyword(word)) {
      result_.traits.name_strings = true;
      after_asm_ = token.range.end;
    } else if (after_asm_ == previous_.range.end && is_asm_qualifier(word)) {
      after_asm_ = token.range.end;
    } else if (word.size() <= 2 && previous_.kind == Kind::open && is_one_of(word, {"L", "u", "U", "u8"}) &&
               looks_like_macro(spell(before_previous_))) {
      result_.widenings.push_back(token.range.begin);
    }
  }

  [[nodiscard]] bool is_defined(std::string_view word) const {
    if (defined_.empty()) return false;
    return std::ranges::all_of(word, is_word) ? defined_.contains(word) : defined_.contains(name_of(word));
  }

  void open(const Token& token) {
    if (++depth_ == dialect_.limits.bracket_depth + 1) {
      out_.stop({Check::bracket_depth, token.range,
                 concat("brackets are nested more than ", dialect_.limits.bracket_depth,
                        " deep; raise the limit with --max-bracket-depth")});
    }
    const char bracket = byte_at(text_, token.range.begin);
    if (previous_.kind == Kind::open && bracket == '[' && byte_at(text_, previous_.range.begin) == '[')
      attribute_depth_ = depth_;
    if (previous_.kind != Kind::word || bracket != '(') return;
    const std::string_view callee = spell(previous_);
    if (previous_.range.end == after_asm_) {
      call_ = {depth_, LiteralUse::assembly};
    } else if (callee == "_Pragma") {
      result_.traits.name_strings = true;
      call_ = {depth_, LiteralUse::pragma};
    } else if (is_attribute_keyword(callee)) {
      attribute_depth_ = depth_ + 1;
    } else if (names_a_symbol(callee) && dialect_.style == Style::mangled) {
      // A macro may put the attribute list around it.
      result_.traits.name_strings = true;
      if (attribute_depth_ != 0 && attribute_depth_ + 1 == depth_) call_ = {depth_, LiteralUse::assembly};
    } else if (callee == "dlsym" || callee == "dlvsym") {
      lookup_depth_ = depth_;
    } else if (directive_ == Directive::pragma && is_one_of(callee, {"push_macro", "pop_macro"})) {
      call_ = {depth_, LiteralUse::name};
    } else if (const bool defined = is_defined(callee); defined || looks_like_macro(callee)) {
      result_.traits.calls_unknown_macro |= !defined;
      if (macro_depth_ == 0) macro_depth_ = depth_;
      if (is_windows_text_macro(callee) && !defined) call_ = {depth_, LiteralUse::unknown};
    }
  }

  void close() {
    if (depth_ == call_.depth) call_ = {};
    if (depth_ <= attribute_depth_) attribute_depth_ = 0;
    if (depth_ <= lookup_depth_) lookup_depth_ = 0;
    if (depth_ <= macro_depth_) macro_depth_ = 0;
    if (depth_ > 0) --depth_;
  }

  // Literals. Adjacent strings are one literal, so they wait here until the run ends.

  LiteralUse use_of(const Token& token) {
    const LiteralUse own = split_literal(spell(token)).use();
    result_.traits.wide_literal |= own != LiteralUse::narrow;
    const bool applies = depth_ == call_.depth && directive_ != Directive::line &&
                         (token.kind == Kind::string || call_.use == LiteralUse::unknown);
    return applies && (own == LiteralUse::narrow || call_.use == LiteralUse::pragma) ? call_.use : own;
  }

  [[nodiscard]] Literal literal_facts() const {
    const bool in_macro = directive_ == Directive::define;
    return {.in_macro = in_macro, .exposed = in_macro || macro_depth_ != 0};
  }

  void add_to_run(const Token& token) {
    const bool is_header = (directive_ == Directive::include && position_ == 0) ||
                           spell(before_previous_).starts_with("__has_include");
    if (run_.empty() && (is_header || directive_ == Directive::prose)) {
      close_gap(token.range.begin);
      seen_ = token.range.end;
      if (directive_ == Directive::prose) return out_.prose(token.range);
      if (directive_ != Directive::none && header_name(token)) return;
      seen_ = token.range.begin;
    }
    if (token.kind == Kind::string) line_is_empty_ = false;
    run_.push_back(token);
  }

  void looked_up(const Token& token) {
    if (dialect_.style != Style::mangled) return;
    if (auto finding = check_lookup(split_literal(spell(token)), token.range))
      out_.report(std::move(*finding));
  }

  void flush_run(const Token& next) {
    if (run_.empty()) return;
    LiteralUse use = LiteralUse::narrow;
    for (const Token& token : run_) {
      if (token.kind == Kind::string && use == LiteralUse::narrow) use = use_of(token);
    }
    const bool beside_name = previous_.kind == Kind::word || previous_.kind == Kind::close ||
                             next.kind == Kind::word || next.kind == Kind::hash;
    Literal facts = literal_facts();
    facts.exposed |= beside_name;
    if (has_prefix(use) && facts.exposed) {
      result_.widenings.push_back(run_.front().range.begin);
    }
    for (const Token& token : run_) {
      close_gap(token.range.begin);
      if (out_.stopped()) break;
      seen_ = token.range.end;
      if (token.kind == Kind::comment) {
        comment(token);
        continue;
      }
      const LiteralUse own = use_of(token);
      if (directive_ == Directive::line && position_ == 1) line_file(token);
      if (lookup_depth_ == depth_ && depth_ != 0 && directive_ != Directive::line) looked_up(token);
      out_.literal(token, own == LiteralUse::narrow ? use : own, facts);
      if (directive_ != Directive::none) in_directive(token);
      before_previous_ = std::exchange(previous_, token);
    }
    run_.clear();
  }

  const std::string& text_;
  const Dialect& dialect_;
  const bool has_nul_;
  Normalized result_;
  Lexer lexer_;
  TokenRewriter out_;
  std::string scratch_;

  SourceOffset seen_;  ///< The end of the last token that was handled.
  Token previous_, before_previous_;
  bool line_is_empty_ = true;
  SourceRange line_;

  Directive directive_ = Directive::none;
  Token keyword_;
  uint32_t position_ = 0;  ///< Tokens since the directive's name.
  char condition_ = '?';   ///< '0' or '1' if that is the whole condition.
  std::vector<Conditional> conditionals_;
  llvm::StringSet<> defined_;

  uint32_t depth_ = 0;
  uint32_t outer_depth_ = 0;  ///< The depth to go back to after the directive.
  uint32_t macro_depth_ = 0;
  uint32_t attribute_depth_ = 0;  ///< That of the names in an attribute list, or 0 outside one.
  uint32_t lookup_depth_ = 0;     ///< That of the arguments of `dlsym`, or 0 outside them.
  SourceOffset after_asm_ = SourceOffset::max();
  Call call_;
  std::vector<Token> run_;
};

}  // namespace

bool looks_like_macro(std::string_view word) {
  const auto is_small = [](char c) { return (c >= 'a' && c <= 'z') || c == '\\' || !is_ascii(c); };
  return (word.size() > 1 && std::ranges::none_of(word, is_small)) || word.starts_with("g_assert") ||
         word == "assert_perror" || word == "QStringLiteral";
}

bool is_windows_text_macro(std::string_view word) {
  return is_one_of(word, {"_T", "__T", "TEXT", "_TEXT", "__TEXT"});
}

Normalized normalize(const std::string& text, const Dialect& dialect) {
  return Normalizer(text, dialect).run();
}

void for_each_name(const std::string& text, const std::function<void(std::string_view, SourceRange)>& visit) {
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != Kind::end; token = lexer.next()) {
    if (token.kind == Kind::word)
      visit(token.spliced ? lexer.cleaned(token.range) : token.range.in(text), token.range);
  }
}

}  // namespace glyphcc
