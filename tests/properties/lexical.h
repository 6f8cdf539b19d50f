// What must hold of the lexical pass for any text at all. The properties and the fuzzer share it.
#pragma once

#include <algorithm>
#include <string>

#include "source/normalize.h"
#include "source/tokens.h"
#include "text/lines.h"

namespace glyphcc::test {

/// Each output offset maps to the same byte, or to the start of the piece that was rewritten.
inline std::string find_map_fault(const std::string& text, const Rewritten& output) {
  SourceOffset source;
  OutputOffset at;
  const auto copied_until = [&](OutputOffset end) {
    for (; at < end; ++at, ++source) {
      if (source >= end_of(text) || byte_at(output.text, at) != byte_at(text, source) ||
          output.to_source(at) != source || output.to_output(source) != at)
        return false;
    }
    return true;
  };
  for (const Rewritten::Edit& edit : output.edits) {
    if (!copied_until(edit.output.begin) || source != edit.source.begin)
      return concat("the copied offset ", at.value(), " maps to another byte");
    for (; at < edit.output.end; ++at) {
      if (output.to_source(at) != source) return concat("offset ", at.value(), " maps outside its token");
    }
    for (; source < edit.source.end; ++source) {
      if (output.to_output(source) != edit.output.begin)
        return concat("source offset ", source.value(), " maps outside its token");
    }
  }
  return copied_until(end_of<OutputOffset>(output.text)) && source == end_of(text)
             ? ""
             : "the end of the text maps elsewhere";
}

/// The lexer's shortcut gives the tokens that Clang gives.
inline std::string find_shortcut_fault(const std::string& text, LexerOptions options) {
  Lexer quick(text, options);
  Lexer clang(text, options);
  for (;;) {
    const Token ours = quick.next();
    const Token theirs = clang.next_from_clang();
    if (ours.range != theirs.range || ours.kind != theirs.kind || ours.starts_line != theirs.starts_line ||
        ours.spliced != theirs.spliced ||
        (ours.ascii_word && !std::ranges::all_of(ours.range.in(text), is_word))) {
      return concat("the shortcut misreads '", theirs.range.in(text), "' at ", theirs.range.begin.value());
    }
    if (ours.kind == Token::Kind::end) return {};
  }
}

/// Whether a `\N{` outside literals and comments names no character.
inline bool has_stray_named_escape(const std::string& text, LexerOptions options) {
  Lexer lexer(text, options);
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    const std::string_view rest = text_from(text, token.range.begin);
    char32_t named = 0;
    if (rest.starts_with("\\N{") && read_ucn(rest, named) == 0) return true;
  }
  return false;
}

/// Empty if the output is ASCII, keeps the lines, maps back, and would not be changed again.
inline std::string find_lexical_fault(const std::string& text, const Dialect& dialect) {
  if (std::string fault = find_shortcut_fault(text, {.trigraphs = dialect.trigraphs}); !fault.empty())
    return fault;
  const Normalized once = normalize(text, dialect);
  const std::string& output = once.output.text;
  if (OutputLines(output).count() != SourceLines(text).count()) return "the number of lines differs";
  if (std::string fault = find_map_fault(text, once.output); !fault.empty()) return fault;
  for (const Finding& finding : once.findings) {
    if (finding.range.begin > finding.range.end || finding.range.begin > end_of(text))
      return "a finding lies outside the text";
  }
  const auto is_error = [](const Finding& one) { return info(one.check).severity == Severity::error; };
  const auto is_unspellable = [](const Include& one) { return !is_ascii(one.name); };
  if (std::ranges::any_of(once.findings, is_error) || std::ranges::any_of(once.includes, is_unspellable))
    return {};
  if (!is_ascii(output) || output.find_first_of(std::string_view("\0\x1A", 2)) != std::string::npos)
    return "the output is not plain ASCII";
  // A header name that is never closed, or holds a NUL, names no file. Once rewritten it may end elsewhere.
  const auto is_malformed = [&](const Include& one) {
    return one.computed && (byte_at(text, one.range.begin) == '<' || byte_at(text, one.range.begin) == '"');
  };
  if (std::ranges::any_of(once.includes, is_malformed)) return {};
  // Likewise, how much of the line Clang skips after a stray `\N{` depends on what stands there.
  if (has_stray_named_escape(text, {.trigraphs = dialect.trigraphs})) return {};
  // A stray character is no error in a dead branch. Its `@` splits what Clang took for one word.
  if (std::ranges::count(once.for_clang, "@", &Replacement::text) != 0) return {};
  return normalize(output, dialect).output.text == output ? "" : "a second pass changes the output";
}

}  // namespace glyphcc::test
