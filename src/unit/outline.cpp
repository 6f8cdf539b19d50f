#include "unit/outline.h"

#include <algorithm>

#include "source/directives.h"
#include "source/name_strings.h"

namespace glyphcc {
namespace {

void mark_name_strings(std::vector<Word>& words) {
  NameStrings context;
  for (Word& word : words) word.gives_names = context.take(word.text);
}

/// `words` start with the macro's name.
Definition read_definition(Words words) {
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
  definition.body.assign(words.begin() + static_cast<ptrdiff_t>(at), words.end());
  mark_name_strings(definition.body);
  return definition;
}

bool is_header_name(const Word& first) { return first.text.starts_with('"') || first.text.starts_with('<'); }

void add_computed_tests(Words line, Outline& outline) {
  for (size_t at = 0; at + 2 < line.size(); ++at) {
    if (line[at].text != "__has_include" || line[at + 1].text != "(" || is_header_name(line[at + 2]))
      continue;
    std::vector<Word>& words = outline.computed_tests.emplace_back();
    at += 2;
    for (size_t depth = 0; at < line.size() && (depth > 0 || line[at].text != ")"); ++at) {
      if (line[at].text == "(") ++depth;
      if (line[at].text == ")") --depth;
      words.push_back(line[at]);
    }
  }
}

}  // namespace

std::optional<size_t> Definition::parameter(std::string_view word) const {
  const auto found = std::ranges::find(parameters, word);
  return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

std::vector<Word> Definition::own_words() const {
  std::vector<Word> words = body;
  std::erase_if(words, [&](const Word& word) { return parameter(word.text).has_value(); });
  return words;
}

Outline outline_of(const File& file) {
  Outline outline;
  std::vector<Word> line;
  int never = 0;  // The conditionals that are open, from an `#if 0` on.
  for (LineReader reader(file.text); const Line* read = reader.next();) {
    line.clear();
    for (const Token& token : read->tokens) {
      std::string_view text = token.range.in(file.text);
      if (token.kind == Token::Kind::word && !std::ranges::all_of(text, is_word)) {
        if (std::string name = reader.spelling(token); name != text)
          text = outline.names.emplace_front(std::move(name));
      }
      line.push_back({text, token.range});
    }
    const std::string& directive = read->directive;
    if (never == 0 && is_listed(directive, "if elif")) add_computed_tests(line, outline);
    if (read->nesting() > 0) {
      never += never > 0 || reader.is_never(*read) ? 1 : 0;
    } else if (never > 0) {
      never -= read->nesting() < 0 || (never == 1 && read->starts_branch()) ? 1 : 0;
    } else if (!read->is_directive()) {
      extend(outline.code, line);
    } else if (directive == "define" && line.size() > 2) {
      outline.definitions.push_back(read_definition(Words(line).subspan(2)));
      outline.definitions.back().is_live = file.is_live(line[2].range.begin);
    } else if (directive == "undef" && line.size() > 2) {
      outline.undefined.push_back(line[2].text);
    } else if (is_listed(directive, "include include_next import") && line.size() > 2 &&
               !is_header_name(line[2])) {
      outline.computed_includes.emplace_back(line.begin() + 2, line.end());
    }
  }
  mark_name_strings(outline.code);
  return outline;
}

}  // namespace glyphcc
