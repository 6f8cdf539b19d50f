// Makes the twin of each definition, and rewrites the calls.
#include "unit/macros/kept_text.h"

#include <algorithm>
#include <map>

#include "source/directives.h"
#include "source/tokens.h"
#include "text/lines.h"
#include "unit/macros/flows.h"

namespace glyphcc {
namespace {

std::string ascii(const std::string& text, const ExecCharset& charset = {}) {
  return normalize(text, {.exec_charset = charset}).output.text;
}

std::string twin_name(std::string_view macro) { return ascii(concat("glyphcc_text_", macro)); }

/// What `#` makes of `words`, which stand in `file`.
std::string stringified(Words words, const File& file) {
  const Lexer lexer(file.text);
  std::vector<Word> spelled(words.begin(), words.end());
  std::forward_list<std::string> texts;
  for (Word& word : spelled) {
    std::string text = lexer.literal_spelling(word.range);
    if (text.find_first_of("\"'") != std::string::npos)
      text = replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    word.text = texts.emplace_front(std::move(text));
  }
  for (size_t at = 1; at < spelled.size(); ++at) {  // A splice is no space.
    if (lexer.cleaned({words[at - 1].range.end, words[at].range.begin}).empty())
      spelled[at].range.begin = spelled[at - 1].range.end;
  }
  return ascii(concat('"', joined(spelled), '"'), file.lexed.exec_charset);
}

bool quotes(const Definition& definition) {
  return std::ranges::count(definition.body, "#", &Word::text) != 0;
}

/// The twin's directive, with `texts` more parameters. Nothing if it would not mean the same.
std::optional<std::string> twin_of(const Definition& definition, size_t texts, const File& file) {
  if (!definition.takes_arguments || definition.parameters.empty()) return std::nullopt;
  Strings parameters;
  for (size_t index = 0; index < texts; ++index) parameters.push_back(concat("glyphcc_", index));
  std::vector<Word> body;
  for (size_t at = 0; at < definition.body.size(); ++at) {
    Word& word = body.emplace_back(definition.body[at]);
    if (word.text == definition.name) return std::nullopt;
    if (word.text != "#") continue;
    const auto index =
        ++at < definition.body.size() ? definition.parameter(definition.body[at].text) : std::nullopt;
    const auto is_paste = [&](size_t other) {
      return other < definition.body.size() && definition.body[other].text == "##";
    };
    if (!index || is_paste(at - 2) || is_paste(at + 1)) return std::nullopt;
    word = {parameters[*index]};  // With no range, it touches no neighbour.
  }
  const std::string text = joined(body);
  for (const std::string_view parameter : definition.parameters) parameters.emplace_back(parameter);
  if (definition.variadic) parameters.back() = replace_all(parameters.back(), "__VA_ARGS__", "") + "...";
  return concat("#define ", twin_name(definition.name),
                ascii(concat('(', join(parameters, ", "), ") ", text), file.lexed.exec_charset));
}

/// The twin for where the macro is not defined, and a call of that name is a function's.
std::string twin_of_nothing(const Definition& quoting) {
  std::string text = concat("#define ", twin_name(quoting.name), '(');
  for (size_t index = 0; index < quoting.parameters.size(); ++index) text += concat("glyphcc_", index, ", ");
  return concat(text, "...) ", ascii(std::string(quoting.name)), "(__VA_ARGS__)");
}

/// Whether `words` could make a string wide. The strings that a call gives its twin are spelt to be narrow.
bool could_widen(Words words) {
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view text = words[at].text;
    const bool may_be_prefix =
        contains(text, "\"") || (at + 1 < words.size() && is_listed(words[at + 1].text, "## ,"));
    if (may_be_prefix && is_listed(text.substr(0, text.find('"')), "L u U LR uR UR")) return true;
  }
  return false;
}

/// Whether what follows the macro may become an argument, though no call around it shows.
bool opens_call(const Definition& definition) {
  return std::ranges::count(definition.body, "(", &Word::text) >
         std::ranges::count(definition.body, ")", &Word::text);
}

class Keeper {
 public:
  Keeper(Unit& unit, const std::function<bool(const File&)>& may_change)
      : unit_(unit),
        may_change_(may_change),
        outlines_(outlines_of(unit.files)),
        flows_(definitions_of(outlines_), {}) {}

  void run() {
    File& main = unit_.files.front();
    const Words code = outlines_.front().code;
    std::map<SourceOffset, Call> calls;
    for_each_call(code, [&](size_t callee, std::span<const Words> arguments, size_t end) {
      const SourceRange range{code[callee].range.begin, code[end].range.end};
      if (flows_.sinks_arguments(code[callee].text) && !is_clean(range.in(main.text)))
        calls[range.begin] = {code.subspan(callee, end + 1 - callee), {arguments.begin(), arguments.end()}};
    });
    // A call that is written out needs nothing. Where one call is within another, both must keep their text.
    for (const Replacement& written_out : main.expansions)
      calls.erase(calls.lower_bound(written_out.range.begin), calls.lower_bound(written_out.range.end));
    const std::vector<SourceRange> harmful = flows_.harmful_calls(code);
    std::erase_if(main.lexed.findings, [&](const Finding& finding) {
      auto call = std::ranges::lower_bound(harmful, finding.range.begin, {}, &SourceRange::begin);
      const auto is_within = [&] { return call != harmful.end() && finding.range.contains(call->begin); };
      if (finding.check != Check::mangled_text || !is_within()) return false;
      for (; is_within(); ++call) {
        if (!calls.contains(call->begin) || !rewrite_call(calls.at(call->begin))) return false;
      }
      return std::ranges::all_of(calls, [&](const auto& outer) {
        const SourceRange range{outer.first, outer.second.words.back().range.end};
        const auto is_inside = [&](SourceRange one) {
          return finding.range.contains(one.begin) && range.contains(one.begin);
        };
        return std::ranges::none_of(harmful, is_inside) || rewrite_call(outer.second);
      });
    });
    if (opening_.empty()) return;
    const auto first = std::ranges::find(main.respellings, SourceOffset(),
                                         [](const Replacement& one) { return one.range.begin; });
    (first == main.respellings.end() ? main.respellings.emplace_back() : *first)
        .text.insert(0, opening_ + "#line 1\n");
  }

 private:
  struct Call {
    Words words;  ///< From the macro's name to the closing parenthesis.
    std::vector<Words> arguments;
  };

  bool rewrite_call(const Call& call) {
    File& main = unit_.files.front();
    const std::string_view name = call.words.front().text;
    const std::string_view written =
        SourceRange{call.words.front().range.begin, call.words.back().range.end}.in(main.text);
    if (!flows_.harms_only_directly(name, call.arguments) || has_directive(written)) return false;
    const Words code = outlines_.front().code;
    const Word* first = call.words.data();
    const Word* last = &call.words.back();
    while (first != code.data() && !is_listed(first[-1].text, "; { }")) --first;
    while (last != &code.back() && !is_listed(last[1].text, "; { }")) ++last;
    const auto is_wide = [](const Word& word) { return could_widen({&word, 1}); };
    if (std::any_of(first, call.words.data(), is_wide) || std::any_of(&call.words.back(), last + 1, is_wide))
      return false;
    const auto [known, is_new] = twins_.try_emplace(name);
    if (is_new) known->second = add_twins(name);
    const Definition* quoting = known->second;
    if (!quoting) return false;
    std::string text = twin_name(name) + '(';
    for (size_t index = 0; index < quoting->parameters.size(); ++index) {
      Words words = index < call.arguments.size() ? call.arguments[index] : Words();
      if (quoting->variadic && index + 1 == quoting->parameters.size() && index < call.arguments.size())
        words = {words.data(), &call.words.back()};
      text += stringified(words, main) + ", ";
    }
    const SourceRange head{call.words[0].range.begin, call.words[1].range.end};
    main.respellings.push_back({head, with_lines_of(head.in(main.text), std::move(text))});
    return true;
  }

  /// Gives one of the definitions that stringify, or null if they disagree or a twin cannot be had.
  const Definition* add_twins(std::string_view name) {
    const Definition* quoting = nullptr;
    for (const Definition* one : definitions_of(outlines_)) {
      if (could_widen(one->body) || opens_call(*one)) return nullptr;
      if (one->name != name || !quotes(*one)) continue;
      if (quoting &&
          (quoting->parameters.size() != one->parameters.size() || quoting->variadic != one->variadic))
        return nullptr;
      quoting = one;
    }
    PerFile<std::vector<Replacement>> edits(outlines_.size());
    for (const FileIndex index : outlines_.indices()) {
      if (!quoting || !add_edits(index, *quoting, edits[index])) return nullptr;
    }
    if (!unit_.files.front().lexed.line_directives.empty()) return nullptr;
    opening_ += concat("#ifndef ", twin_name(name), '\n', twin_of_nothing(*quoting), "\n#endif\n");
    for (const FileIndex index : outlines_.indices()) extend(unit_.files[index].respellings, edits[index]);
    return quoting;
  }

  bool add_edits(FileIndex index, const Definition& quoting, std::vector<Replacement>& edits) const {
    const File& file = unit_.files[index];
    // That would bring back the macro without its twin.
    if (contains(file.text, "pop_macro") && contains(file.text, concat('"', quoting.name))) return false;
    const SourceLines lines(file.text);
    int depth = 0;
    int shifted =
        0;  // So many of the open conditionals have added lines, and may skip the `#line` after them.
    for (const Directive& directive : outlines_[index].directives) {
      const SourceOffset end = end_of_line(file.text, directive.range.end);
      if (directive.ends_branch() && depth <= shifted && end < end_of(file.text))
        edits.push_back({{end, end + 1}, concat("\n#line ", lines.line_of(end) + 1, '\n')});
      depth += directive.nesting();
      shifted = std::min(shifted, depth);
      if (!is_listed(directive.name, "define undef") || directive.subject() != quoting.name) continue;
      const auto twin =
          directive.name == "undef"
              ? twin_of_nothing(quoting)
              : twin_of(*std::ranges::lower_bound(outlines_[index].definitions, directive.range.begin, {},
                                                  &Definition::offset),
                        quoting.parameters.size(), file);
      if (!twin || !file.lexed.line_directives.empty() || (index != main_file && !may_change_(file)))
        return false;
      edits.push_back({directive.hash, concat("#undef ", twin_name(quoting.name), '\n', *twin, "\n#line ",
                                              lines.line_of(directive.hash.begin), "\n#")});
      shifted = depth;
    }
    return true;
  }

  Unit& unit_;
  const std::function<bool(const File&)>& may_change_;
  const PerFile<Outline> outlines_;
  const Flows flows_;
  std::string opening_;                                  ///< The lines that go before all of the main file.
  std::map<std::string_view, const Definition*> twins_;  ///< What `add_twins` has given for each macro.
};

}  // namespace

void keep_text(Unit& unit, const std::function<bool(const File&)>& may_change) {
  if (std::ranges::count(unit.files.front().lexed.findings, Check::mangled_text, &Finding::check) != 0)
    Keeper(unit, may_change).run();
}

}  // namespace glyphcc
