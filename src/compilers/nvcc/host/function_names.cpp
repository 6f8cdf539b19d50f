// C has no constant expression that could demangle a name. But it has no templates, members or lambdas
// either, so the tokens tell which function a use is in.
#include "compilers/nvcc/host/function_names.h"

#include <algorithm>

#include "source/literals.h"
#include "source/outline.h"
#include "source/tokens.h"

namespace glyphcc {
namespace {

/// The index after the bracket that closes the one at `open`.
size_t after_brackets(Words words, size_t open) {
  int depth = 0;
  do {
    depth += int{is_listed(words[open].text, "( [ {")} - int{is_listed(words[open].text, ") ] }")};
  } while (++open < words.size() && depth > 0);
  return open;
}

/// The name before the first list of parameters in `declaration`, or nothing.
std::string_view function_declared(Words declaration) {
  constexpr std::string_view operators =
      "__attribute__ __attribute __declspec _Alignas alignas _Atomic _BitInt typeof __typeof __typeof__ "
      "typeof_unqual";
  std::string_view name;
  for (size_t at = 0; at < declaration.size(); ++at) {
    const std::string_view word = declaration[at].text;
    if (is_word(word.front()) || !is_ascii(word.front())) name = word;
    if (word != "(" && word != "[" && word != "{") continue;
    const size_t after = after_brackets(declaration, at);
    if (word != "(" || (at > 0 && is_listed(declaration[at - 1].text, operators))) {
      at = after - 1;
    } else if (after == declaration.size() || !is_listed(declaration[after].text, "( [") ||
               (declaration[after].text == "[" && declaration[at + 1].text != "*")) {
      return name;  // Otherwise the parentheses only group, as in `int (*f(void))(int)`.
    }
  }
  return {};
}

}  // namespace

std::string with_cxx_function_names(SecondText mangled, NameReader reader) {
  const auto uses = mangled.names.empty() ? std::vector<SourceRange>() : function_name_uses(mangled.text);
  if (uses.empty()) return std::move(mangled.text);
  NameTable table{.ascii_names = std::move(mangled.ascii_names)};
  for (const auto& [ascii, name] : mangled.names) table.add(name);
  Rewriter rewriter(mangled.text, Mapping::drop);
  for (size_t site = 0; const SourceRange use : uses)
    rewriter.replace(use, wrapped_function_name(use.in(mangled.text), concat(site++), reader));
  return with_lines_in_front(std::move(rewriter).finish().text, function_names_prelude(table, reader) + '\n');
}

std::string with_c_function_names(SecondText mangled) {
  const std::string& text = mangled.text;
  const auto uses = mangled.names.empty() ? std::vector<SourceRange>() : function_name_uses(text);
  if (uses.empty()) return std::move(mangled.text);
  const Outline outline = outline_of(text);
  const Words words = outline.code;
  Rewriter rewriter(text, Mapping::drop);
  auto use = uses.begin();
  std::string_view function;
  for (size_t at = 0, begin = 0; at < words.size();) {
    const bool is_body = words[at].text == "{";
    const Words head = words.subspan(begin, at - begin);
    // In an old-style definition, declarations of the parameters come between the name and the body.
    if (const auto name = is_body || words[at].text == ";" ? function_declared(head) : ""; !name.empty())
      function = name;
    at = after_brackets(words, at);
    if (is_body || words[at - 1].text == ";") begin = at;
    if (!is_body) continue;

    const bool is_mangled =
        std::ranges::any_of(head, [&](const Word& word) { return mangled.names.contains(word.text); });
    const auto found = mangled.names.find(function);
    const std::string name = found == mangled.names.end() ? name_of(function) : found->second;
    for (; use != uses.end() && use->begin < words[at - 1].range.begin; ++use) {
      if (!is_mangled && found == mangled.names.end()) continue;
      // The size tells a nested function of GCC's from the one around it.
      rewriter.replace(*use, concat("__builtin_choose_expr(sizeof(__func__) == ",
                                    name_of(function).size() + 1, ", \"", name, "\", ", use->in(text), ')'));
    }
  }
  return std::move(rewriter).finish().text;
}

}  // namespace glyphcc
