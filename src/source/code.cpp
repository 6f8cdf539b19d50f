// Finds statements, declarations and functions by their brackets alone.
#include "source/code.h"

#include <algorithm>

#include "source/directives.h"

namespace glyphcc {
namespace {

/// Follows the conditionals of a file, to tell whether the first branch of each that is open has been taken.
class FirstBranches {
 public:
  void take(const Line& line, bool is_never) {
    if (line.nesting() > 0) {
      open_.push_back(!is_taken() ? State::done : is_never ? State::waiting : State::taken);
    } else if (!open_.empty() && line.starts_branch()) {
      open_.back() = open_.back() == State::waiting ? State::taken : State::done;
    } else if (!open_.empty() && line.nesting() < 0) {
      open_.pop_back();
    }
  }

  [[nodiscard]] bool is_taken() const { return open_.empty() || open_.back() == State::taken; }

 private:
  enum class State { waiting, taken, done };
  std::vector<State> open_;
};

}  // namespace

Code::Code(const std::string& text, Branches branches) : text_(text) {
  LineReader reader(text);
  FirstBranches first;
  while (const Line* line = reader.next()) {
    first.take(*line, reader.is_never(*line));
    if (line->is_directive() || (branches == Branches::first && !first.is_taken())) continue;
    for (const Token& token : line->tokens) tokens_.push_back({token.range});
  }
  number_tokens();
}

void Code::number_tokens() {
  Numbered next;
  int depth = 0;  // The braces of namespaces and of `extern "C"` do not count.
  bool names_namespace = false;
  for (size_t at = 0; at < size(); ++at) {
    next.range = range(at);
    tokens_[at] = next;
    const std::string_view token = word(at);
    names_namespace |= token == "namespace";
    if (token != ";" && token != "{" && token != "}") continue;
    if (token == "{" && (depth > 0 || !(names_namespace || word(at - 2) == "extern"))) ++depth;
    if (token == "}" && depth > 0) --depth;
    names_namespace = false;
    ++next.statement;
    if (depth == 0) ++next.declaration;
  }
}

size_t Code::index_at(SourceOffset offset) const {
  return std::ranges::lower_bound(tokens_, offset, {}, [](const Numbered& one) { return one.range.begin; }) -
         tokens_.begin();
}

size_t Code::after_brackets(size_t at, std::string_view open, std::string_view close) const {
  int depth = 0;
  do {
    const std::string_view token = word(at++);
    depth += int{token == open} - int{token == close} - 2 * int{close == ">" && token == ">>"};
  } while (depth > 0 && at < size());
  return at;
}

int Code::surplus(std::string_view open, std::string_view close) const {
  int count = 0;
  for (size_t at = 0; at < size(); ++at) count += int{word(at) == open} - int{word(at) == close};
  return count;
}

Code::Numbered Code::nearest(SourceOffset offset) const {
  return tokens_.empty() ? Numbered() : tokens_[std::min(index_at(offset), size() - 1)];
}

uint32_t Code::statement_at(SourceOffset offset) const { return nearest(offset).statement; }

uint32_t Code::declaration_at(SourceOffset offset) const { return nearest(offset).declaration; }

SourceOffset Code::function_start(SourceOffset name) const {
  const size_t at = index_at(name);
  if (at == size()) return name;
  size_t first = at;
  while (first > 0 && !is_listed(word(first - 1), "; { } :")) --first;
  while (word(first) == "template" && first < at) first = after_brackets(first + 1, "<", ">");
  while (word(first) == "[" && first < at) first = after_brackets(first, "[", "]");
  if (word(first) == "extern" && word(first + 1).starts_with('"')) first += 2;
  return range(std::min(first, at)).begin;
}

SourceRange Code::function_body(SourceOffset name) const {
  size_t first = index_at(name);
  while (first < size() && word(first) != ";" && word(first) != "{")
    first = word(first) == "(" ? after_brackets(first, "(", ")") : first + 1;
  if (first >= size()) return {end_of(text_), end_of(text_)};
  return {range(first).begin, range(after_brackets(first, "{", "}") - 1).end};
}

}  // namespace glyphcc
