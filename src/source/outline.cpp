// Sorts the lines of a file into directives, definitions and code.
#include "source/outline.h"

#include <algorithm>

#include "source/directives.h"
#include "source/name_strings.h"

namespace glyphcc {
namespace {

void mark_name_strings(std::span<Word> words) {
  NameStrings context;
  for (Word& word : words) word.gives_names = context.take(word.text);
}

/// `words` start with the macro's name.
Definition read_definition(std::span<Word> words) {
  Definition definition{.name = words[0].text, .offset = words[0].range.begin};
  size_t at = 1;
  if (words.size() > 1 && words[1].text == "(" && words[1].range.begin == words[0].range.end) {
    definition.takes_arguments = true;
    while (++at < words.size() && words[at].text != ")") {
      const bool is_named = words[at].text == "..." && !is_listed(words[at - 1].text, "( ,");
      definition.variadic = words[at].text == "...";
      if (words[at].text != "," && !is_named)
        definition.parameters.push_back(definition.variadic ? "__VA_ARGS__" : words[at].text);
    }
    at = std::min(at + 1, words.size());
  }
  for (Word& word : words.subspan(at)) {
    if (word.text == "%:%:") word.text = "##";
    if (word.text == "%:" && definition.takes_arguments) word.text = "#";
  }
  mark_name_strings(words.subspan(at));
  definition.body = words.subspan(at);
  return definition;
}

/// A file that holds only `#ifndef N`, `#define N 1` and `#endif` gives a default, and has no guard.
std::string_view guard_of(const Outline& outline, SourceOffset code_end) {
  std::span<const Directive> all = outline.directives;
  while (!all.empty() && is_listed(all.front().name, "pragma line")) all = all.subspan(1);
  if (all.size() < 3 || all[1].name != "define" || all[1].subject() != all[0].absent_macro() ||
      outline.code_start < all[1].range.begin || all.back().range.end < code_end ||
      (all.size() == 3 && code_end == SourceOffset()))
    return {};
  int depth = 0;
  for (const Directive& directive : all.first(all.size() - 1)) {
    if (depth == 1 && directive.ends_branch()) return {};
    depth += directive.nesting();
  }
  return all[1].subject();
}

}  // namespace

std::string_view Directive::absent_macro() const {
  if (name == "ifndef") return subject();
  if (name != "if" || operands.size() < 3 || subject() != "!" || operands[1].text != "defined") return {};
  return operands.size() == 3                              ? operands[2].text
         : operands.size() == 5 && operands[2].text == "(" ? operands[3].text
                                                           : "";
}

std::vector<Words> Directive::computed_names() const {
  if (includes() && !operands.empty() && !opens_header_name(subject())) return {operands};
  std::vector<Words> tests;
  for (size_t at = 0; has_condition() && at + 2 < operands.size(); ++at) {
    if (operands[at].text != "__has_include" || operands[at + 1].text != "(" ||
        opens_header_name(operands[at + 2].text))
      continue;
    const size_t first = at += 2;
    for (int depth = 0; at < operands.size() && (depth > 0 || operands[at].text != ")"); ++at)
      depth += int{operands[at].text == "("} - int{operands[at].text == ")"};
    if (at > first) tests.push_back(Words(operands).subspan(first, at - first));
  }
  return tests;
}

std::string joined(Words words) {
  std::string text;
  for (size_t at = 0; at < words.size(); ++at)
    text += concat(at > 0 && words[at - 1].range.end != words[at].range.begin ? " " : "", words[at].text);
  return text;
}

std::optional<size_t> Definition::parameter(std::string_view word) const {
  const auto found = std::ranges::find(parameters, word);
  return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

std::vector<Word> Definition::own_words() const {
  std::vector<Word> words(body.begin(), body.end());
  std::erase_if(words, [&](const Word& word) { return parameter(word.text).has_value(); });
  return words;
}

Outline outline_of(const std::string& text, Outline::Parts parts) {
  Outline outline;
  LineReader reader(text);
  const auto add_words = [&](std::span<const Token> tokens, std::vector<Word>& words) {
    for (const Token& token : tokens) {
      std::string_view word = token.range.in(text);
      if (token.spliced || (token.kind == Token::Kind::word && !std::ranges::all_of(word, is_word))) {
        if (std::string name = reader.spelling(token); name != word)
          word = outline.names.emplace_front(std::move(name));
      }
      words.push_back({word, token.range});
    }
  };
  int never = 0;  // The conditionals that are open, from an `#if 0` on.
  SourceOffset code_end;
  while (const Line* line = reader.next()) {
    if (never > 0) never += never == 1 && line->starts_branch() ? -1 : line->nesting();
    if (never > 0) continue;
    const SourceRange first = line->tokens.front().range;
    if (!line->is_directive()) {
      outline.code_start = std::min(outline.code_start, first.begin);
      code_end = line->end;
      if (parts == Outline::Parts::all) add_words(line->tokens, outline.code);
      continue;
    }
    Directive& directive =
        outline.directives.emplace_back(Directive{line->directive, first, {first.begin, line->end}});
    add_words(line->operands(), directive.operands);
    if (directive.name == "define" && !directive.operands.empty())
      outline.definitions.push_back(read_definition(directive.operands));
    never = int{reader.is_never(*line)};
  }
  mark_name_strings(outline.code);
  outline.guard = guard_of(outline, code_end);
  return outline;
}

}  // namespace glyphcc
