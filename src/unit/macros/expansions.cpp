// Collects the preprocessor's tokens by invocation, and works out what each literal among them is used as.
#include "unit/macros/expansions.h"

#include <algorithm>

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

#include "source/directives.h"
#include "source/tokens.h"

namespace glyphcc {
namespace {

namespace tok = clang::tok;

bool is_string(const clang::Token& token) { return tok::isStringLiteral(token.getKind()); }

bool is_quoted(const clang::Token& token) {
  return is_string(token) ||
         token.isOneOf(tok::char_constant, tok::wide_char_constant, tok::utf8_char_constant,
                       tok::utf16_char_constant, tok::utf32_char_constant);
}

/// Whether the sanitized source would stringify to other text than this, which the original gave.
bool differs_when_sanitized(const LiteralParts& made) {
  return needs_rewriting(made) || contains(made.body, "\\\\u") || contains(made.body, "\\\\U") ||
         contains(made.body, "\\\\N");
}

/// A literal from its `R` or its opening quote to its closing one.
std::string without_affixes(std::string_view spelling) {
  const LiteralParts parts = split_literal(spelling);
  return std::string(
      spelling.substr(parts.prefix.size(), spelling.size() - parts.prefix.size() - parts.suffix.size()));
}

/// The tokens that stand for `token` of a macro's body where `#` or `##` applies to it.
std::span<const clang::Token> operand(const clang::Token& token, const clang::MacroInfo& macro,
                                      const clang::MacroArgs* arguments) {
  const int parameter = token.getIdentifierInfo() ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
  if (parameter < 0 || !arguments) return {&token, 1};
  const clang::Token* first = arguments->getUnexpArgument(parameter);
  return {first, clang::MacroArgs::getArgLength(first)};
}

/// What a string's body and the pragma that it makes have in common.
std::string without_quoting(std::string_view text) {
  std::string letters(text);
  std::erase_if(letters, [](char c) { return c == '\\' || c == '"' || c == ' ' || c == '\n'; });
  return letters;
}

}  // namespace

void DeclaredNames::take(const clang::Token& token) {
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  if (expects_name_ && name) names_.insert(name);
  is_in_enum_ =
      token.is(tok::kw_enum) || (is_in_enum_ && !token.isOneOf(tok::r_brace, tok::r_paren, tok::semi));
  // A value, or another word of the type, follows these.
  const bool ends_type =
      name && !token.isOneOf(tok::kw_return, tok::kw_case, tok::kw_else, tok::kw_do, tok::kw_throw,
                             tok::kw_sizeof, tok::kw_new, tok::kw_static, tok::kw_extern, tok::kw_inline,
                             tok::kw_constexpr, tok::kw_typedef, tok::kw_const);
  follows_keyword_ =
      token.isOneOf(tok::star, tok::amp) ? follows_keyword_ : ends_type && token.isNot(tok::identifier);
  expects_name_ = ends_type || follows_keyword_ || (is_in_enum_ && token.isOneOf(tok::l_brace, tok::comma));
}

ExpansionWatcher::ExpansionWatcher(ClangView& view, clang::Preprocessor& preprocessor,
                                   const Disputes& disputes)
    : view_(view),
      disputes_(disputes),
      files_(view.loader().files),
      preprocessor_(preprocessor),
      sources_(preprocessor.getSourceManager()) {
  // The string of a `_Pragma` is no token of the preprocessor's output, so it is watched for on its way in.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([this](const clang::Token& token) {
    if (!is_string(token)) return;
    const std::string spelling = preprocessor_.getSpelling(token);
    if (!is_clean(spelling))
      last_strings_[without_quoting(split_literal(spelling).body)] = find_literal(token);
  });
}

bool ExpansionWatcher::has_wrapped_name(std::string_view text) const {
  const auto has_unicode_name = [](const File& file) {
    return std::ranges::any_of(file.lexed.names, [](const Name& name) { return !is_ascii(name.spelling); });
  };
  return (contains(text, "__func__") || contains(text, "_FUNCTION__")) &&
         !view_.loader().request().environment.flags_unknown && std::ranges::any_of(files_, has_unicode_name);
}

void ExpansionWatcher::pragma_operator() {
  const auto found = last_strings_.find(without_quoting(pragma_operator_text(preprocessor_)));
  if (found == last_strings_.end() || !found->second) return;
  LiteralUses& uses = seen_.uses[*found->second];
  uses.all.insert(LiteralUse::pragma);
  uses.outside_expansions |= literal_at(files_, *found->second)->use != LiteralUse::pragma;
}

void ExpansionWatcher::macro(std::string_view name, clang::SourceRange range,
                             const clang::MacroInfo& definition, const clang::MacroArgs* arguments) {
  const clang::CharSourceRange outer = sources_.getExpansionRange(range);
  if (!ClangView::file_of(sources_, sources_.getFileID(outer.getBegin()))) return;
  const auto end = outer.getEnd().getLocWithOffset(static_cast<int>(
      clang::Lexer::MeasureTokenLength(outer.getEnd(), sources_, preprocessor_.getLangOpts())));
  if (invocations_.empty() || outer.getBegin() < invocations_.back().begin ||
      invocations_.back().end <= outer.getBegin()) {
    invocations_.push_back({outer.getBegin(), end});
  }
  invocations_.back().end = std::max(invocations_.back().end, end);
  // In an argument, Clang gives `__LINE__` the line where it stands, and NVRTC the invocation's last.
  const bool line_differs = name == "__LINE__" && sources_.getSpellingLineNumber(end) !=
                                                      sources_.getSpellingLineNumber(invocations_.back().end);
  invocations_.back().opaque |= name == "__COUNTER__" || name == "_Pragma" || line_differs;
  invocations_.back().is_disputed |= disputes_.has(name);

  const auto changes = [&](const clang::Token& token) {
    const std::string spelling = preprocessor_.getSpelling(token);
    return !is_clean(spelling) || has_wrapped_name(spelling);
  };
  const auto body = definition.tokens();
  for (size_t i = 0; i + 1 < body.size(); ++i) {
    if (!body[i].isOneOf(tok::hash, tok::hashhash)) continue;
    const auto right = operand(body[i + 1], definition, arguments);
    // A macro whose value is left to the compiler has been expanded to its own name.
    invocations_.back().opaque |= std::ranges::any_of(right, &clang::Token::isExpandDisabled);
    const auto is_frozen = [&](const clang::Token& token) {
      return may_have_been_macro(token, body[i].is(tok::hashhash));
    };
    if (body[i].is(tok::hash)) {
      invocations_.back().is_disputed |= std::ranges::any_of(right, is_frozen);
      invocations_.back().stringifies |= std::ranges::any_of(right, changes);
      continue;
    }
    const auto left = operand(body[i - 1], definition, arguments);
    invocations_.back().is_disputed |=
        std::ranges::any_of(left, is_frozen) || std::ranges::any_of(right, is_frozen);
    // NVRTC drops the comma of `, ## __VA_ARGS__` also where that argument is given, and empty.
    invocations_.back().opaque |=
        body[i - 1].is(tok::comma) && right.empty() && !arguments->isVarargsElidedUse();
    if (!left.empty()) note_operand(left.back(), Side::left);
    if (!right.empty()) note_operand(right.front(), Side::right);
  }
  record(invocations_.back());
}

bool ExpansionWatcher::may_have_been_macro(const clang::Token& operand, bool is_pasted) const {
  const clang::IdentifierInfo* name = operand.getIdentifierInfo();
  if (!name || !operand.getLocation().isMacroID()) return false;
  // A name in capitals may come from `-D`. In text, one that the code has declared is no macro.
  return disputes_.has(name->getName()) ||
         (looks_like_macro(name->getName()) && disputes_.is_open(name->getName()) &&
          (is_pasted || !declared_.has(name)));
}

void ExpansionWatcher::record(const Invocation& invocation) {
  const auto begin = view_.position(sources_, invocation.begin);
  const auto end = view_.position(sources_, invocation.end);
  if (!begin || !end) return;
  auto& [known_end, is_disputed] = watched_[*begin];
  known_end = end->offset;
  is_disputed |= invocation.is_disputed;
}

bool ExpansionWatcher::has_judged(Position position) const {
  const auto after = watched_.upper_bound(position);
  if (after == watched_.begin()) return false;
  const auto& [begin, rest] = *std::prev(after);
  return begin.file == position.file && position.offset < rest.first && !rest.second;
}

void ExpansionWatcher::note_operand(const clang::Token& token, Side side) {
  const auto position = is_quoted(token) ? find_literal(token) : std::nullopt;
  if (!position) return;
  const std::string spelling = preprocessor_.getSpelling(token);
  const bool is_prefixed = !split_literal(spelling).prefix.empty();
  invocations_.back().operands[without_affixes(spelling)].emplace(*position, is_prefixed);
  if (side == Side::right && !is_prefixed) seen_.after_paste.insert(*position);
}

void ExpansionWatcher::token(const clang::Token& token) {
  if (token.is(tok::eof)) return flush();
  const clang::SourceLocation where = sources_.getExpansionLoc(token.getLocation());
  if (token.isAnnotation() || !ClangView::file_of(sources_, sources_.getFileID(where))) return;

  Item item{token};
  const auto covers = [&](const Invocation& one) { return one.begin <= where && where < one.end; };
  if (token.getLocation().isMacroID()) {
    item.invocation =
        static_cast<int>(std::find_if(invocations_.rbegin(), invocations_.rend(), covers).base() -
                         invocations_.begin()) -
        1;
  }
  const bool same_invocation =
      !window_.empty() && item.invocation >= 0 && window_.back().invocation == item.invocation;
  const bool same_string = is_string(token) && !window_.empty() && is_string(window_.back().token);
  if (!same_invocation && !same_string) {
    flush();
    invocations_.erase(invocations_.begin(),
                       invocations_.begin() + (item.invocation < 0 ? 0 : item.invocation));
    if (item.invocation > 0) item.invocation = 0;
  }
  constexpr size_t largest_expansion = 1 << 20;
  if (window_.size() >= largest_expansion) {
    if (item.invocation >= 0) invocations_[item.invocation].opaque = true;
    flush();
  }

  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  declared_.take(token);
  // It is no macro in the branches that Clang has taken, but may be one in the compiler's.
  if (name && item.invocation >= 0 && disputes_.has(name->getName()) &&
      !std::exchange(invocations_[item.invocation].is_disputed, true))
    record(invocations_[item.invocation]);
  const char* punctuator = tok::getPunctuatorSpelling(token.getKind());
  const std::string_view spelling = name ? std::string_view(name->getName()) : punctuator ? punctuator : "";
  // With universal character names the symbols keep their own spelling.
  const bool keeps_symbols = view_.loader().request().flags.style == Style::ucn && names_a_symbol(spelling);
  if (name_strings_.take(keeps_symbols ? "" : spelling) && is_string(token)) item.use = LiteralUse::assembly;
  window_.push_back(item);
}

void ExpansionWatcher::assign_uses() {
  for (size_t begin = 0; begin < window_.size();) {
    size_t end = begin + 1;
    while (is_string(window_[begin].token) && end < window_.size() && is_string(window_[end].token)) ++end;
    const std::span run = std::span(window_).subspan(begin, end - begin);
    begin = end;
    if (!is_quoted(run.front().token)) continue;
    LiteralUse joined = run.front().use;
    for (Item& item : run) {
      item.use = split_literal(preprocessor_.getSpelling(item.token)).use();
      if (item.use != LiteralUse::narrow) joined = item.use;
    }
    for (Item& item : run) {
      if (item.use == LiteralUse::narrow) item.use = joined;
    }
  }
}

void ExpansionWatcher::flush() {
  assign_uses();
  for (size_t begin = 0, end = 0; begin < window_.size(); begin = end) {
    while (end < window_.size() && window_[end].invocation == window_[begin].invocation) ++end;
    study(std::span(window_).subspan(begin, end - begin));
  }
  window_.clear();
}

std::optional<Position> ExpansionWatcher::find_literal(const clang::Token& token) const {
  auto position = view_.position(sources_, sources_.getSpellingLoc(token.getLocation()));
  if (!position) return std::nullopt;
  // Clang starts a token at the splices before it.
  const File& file = files_[position->file];
  while (const size_t length = splice_length(text_from(file.text, position->offset)))
    position->offset += length;
  return literal_at(files_, *position) ? position : std::nullopt;
}

void ExpansionWatcher::study_literal(const Item& item, Expansion& expansion) {
  if (const auto position = find_literal(item.token)) {
    seen_.uses[*position].all.insert(item.use);
    if (item.use == literal_at(files_, *position)->use || !is_string(item.token)) return;
    seen_.uses[*position].outside_expansions |= item.invocation < 0;
    expansion.literals.push_back(*position);
    return;
  }
  const clang::SourceLocation spelled = sources_.getSpellingLoc(item.token.getLocation());
  if (!sources_.isWrittenInScratchSpace(spelled) || item.invocation < 0) return;
  const std::string spelling = preprocessor_.getSpelling(item.token);
  const LiteralParts parts = split_literal(spelling);
  if ((!differs_when_sanitized(parts) && !has_wrapped_name(parts.body)) || item.use == LiteralUse::assembly)
    return;
  const Invocation& invocation = invocations_[item.invocation];
  if (!invocation.stringifies && !needs_rewriting(parts)) return;
  const bool is_file_name =
      narrow_value(parts) == sources_.getPresumedLoc(item.token.getLocation()).getFilename();
  if (is_file_name && item.use == LiteralUse::narrow && !invocation.stringifies) return;

  const auto origins = invocation.operands.find(without_affixes(spelling));
  if (origins == invocation.operands.end() || invocation.stringifies) expansion.stringified = spelling;
  if (origins == invocation.operands.end()) return;
  if (!expansion.pasted.emplace(origins->first, item.use, parts.prefix.empty()).second) return;
  for (const auto& [origin, is_prefixed] : origins->second) {
    const bool gains_prefix = !is_prefixed && !parts.prefix.empty();
    seen_.uses[origin].all.insert(gains_prefix ? LiteralUse::unknown : item.use);
    expansion.literals.push_back(origin);
  }
}

void ExpansionWatcher::study(std::span<const Item> items) {
  if (std::ranges::none_of(items, [](const Item& item) { return is_quoted(item.token); })) return;
  Expansion expansion;
  std::optional<Position> begin;
  if (items.front().invocation >= 0) {
    const Invocation& invocation = invocations_[items.front().invocation];
    begin = view_.position(sources_, invocation.begin);
    const auto end = view_.position(sources_, invocation.end);
    expansion.faithful = !invocation.opaque && !invocation.is_disputed && end && end->file == begin->file;
    expansion.range = {begin->offset, expansion.faithful ? end->offset : begin->offset + 1};
    if (end && end->file == begin->file) expansion.range.end = end->offset;
  }
  for (const Item& item : items) {
    if (is_quoted(item.token)) study_literal(item, expansion);
  }
  if (!begin || (expansion.stringified.empty() && expansion.literals.empty())) return;

  // Compilers differ on what `#` makes of a trigraph for a backslash.
  const std::string_view written = expansion.range.in(files_[begin->file].text);
  const bool has_trigraph = preprocessor_.getLangOpts().Trigraphs && contains(written, "?\?/\\");
  expansion.faithful = expansion.faithful && !has_directive(written) && !has_trigraph;
  expansion.text = spell(items, expansion.faithful);
  const auto [entry, is_new] = seen_.expansions.try_emplace(*begin, expansion);
  Expansion& known = entry->second;
  ++known.count;
  if (is_new) return;
  known.faithful =
      known.faithful && expansion.faithful && known.text == expansion.text && known.range == expansion.range;
  extend(known.literals, expansion.literals);
  if (known.stringified.empty()) known.stringified = expansion.stringified;
}

std::string ExpansionWatcher::spell(const Item& item) const {
  const std::string spelling = preprocessor_.getSpelling(item.token);
  const Dialect dialect{.style = view_.loader().request().flags.style};
  const auto ascii = [&](std::string_view text) {
    return is_clean(text) ? std::string(text) : normalize(std::string(text), dialect).output.text;
  };
  if (!is_quoted(item.token)) return ascii(spelling);
  const LiteralParts parts = split_literal(spelling);
  const bool makes_trigraph =
      !parts.raw && contains(parts.body, "?\?");  // `#` can take one from a raw string.
  if (!needs_rewriting(parts) && !contains(parts.body, "\n") && !makes_trigraph) {
    return spelling.substr(0, spelling.size() - parts.suffix.size()) + ascii(parts.suffix);
  }
  const bool narrow_character = parts.quote == '\'' && item.use == LiteralUse::narrow;
  return replace_all(rewrite_literal(parts, narrow_character ? LiteralUse::unknown : item.use, {},
                                     view_.loader().files.front().lexed.exec_charset),
                     "\\\n", "") +
         ascii(parts.suffix);
}

std::string ExpansionWatcher::spell(std::span<const Item> items, bool& faithful) const {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    const clang::Token& token = items[i].token;
    const clang::IdentifierInfo* name = token.getIdentifierInfo();
    // A macro that was left alone, because it named itself or came too late for its arguments, would
    // be expanded when the compiler reads it here.
    if (const clang::MacroInfo* macro = name ? preprocessor_.getMacroInfo(name) : nullptr) {
      const bool may_be_called = i + 1 == items.size() || items[i + 1].token.is(tok::l_paren);
      if (!is_identity(*macro, name) && (macro->isObjectLike() || may_be_called)) faithful = false;
    }
    // `<<<` is two tokens to Clang's C++, which must stay together.
    const bool touches = i > 0 && !name && !token.isLiteral() && !items[i - 1].token.isLiteral() &&
                         sources_.getSpellingLoc(items[i - 1].token.getLocation())
                                 .getLocWithOffset(static_cast<int>(items[i - 1].token.getLength())) ==
                             sources_.getSpellingLoc(token.getLocation());
    text += concat(touches ? "" : " ", spell(items[i]));
  }
  return text + ' ';
}

}  // namespace glyphcc
