// The text that an editor shows for the name or character under the cursor.
#include "tools/lsp/hover.h"

#include <set>

#include "explain/kernel_places.h"
#include "pipeline/kernel_remarks.h"
#include "text/unicode.h"

namespace glyphcc::lsp {
namespace {

/// The name around `offset`, outside comments and literals. The lexer takes `a−b` for one word.
std::optional<SourceRange> name_at(const std::string& text, SourceOffset offset) {
  SourceRange word;
  for_each_name(text, [&](std::string_view, SourceRange range) {
    if (range.contains(offset)) word = range;
  });
  if (contains(word.in(text), "\\")) return word;
  for (size_t at = word.begin.value(); SourceOffset(at) < word.end;) {
    const SourceOffset start(at);
    if (const char32_t c = next_character(text, at); is_word(byte_at(text, start)) || continues_name(c))
      continue;
    if (start == offset) return std::nullopt;
    if (start < offset) word.begin = SourceOffset(at);
    if (start > offset) word.end = start;
  }
  return word.contains(offset) ? std::optional(word) : std::nullopt;
}

}  // namespace

std::optional<Hover> hover(const std::string& text, SourceOffset offset,
                           const std::vector<MappedSymbol>& symbols, bool markdown) {
  const auto code = [&](std::string_view part) {
    return markdown ? concat('`', printable(part), '`') : printable(part);
  };
  const auto range = name_at(text, offset);
  const auto mangled = range ? mangle(range->in(text)) : Error{};
  if (!mangled) {
    if (offset >= end_of(text) || is_ascii(byte_at(text, offset))) return std::nullopt;
    size_t length = 0;
    const char32_t c = next_character(text_from(text, offset), length);
    const SourceRange character{offset, offset + length};
    return Hover{character, concat(code(character.in(text)), ' ', describe(c))};
  }
  const bool is_plain = *mangled == range->in(text);
  const std::string name =
      contains(range->in(text), "\\") ? demangle(*mangled) : std::string(range->in(text));
  std::string out = is_plain ? "" : concat(code(name), " is compiled as ", code(*mangled), "\n\n");
  std::set<char32_t> listed;
  for (size_t at = 0; at < name.size();) {
    const size_t start = at;
    if (const char32_t c = next_character(name, at); c >= 0x80 && listed.insert(c).second)
      out += concat("- ", code(std::string_view(name).substr(start, at - start)), ' ', describe(c), '\n');
  }
  const std::string normal = to_nfc(name);
  for (const MappedSymbol& symbol : symbols) {
    if (unqualified(symbol.name) != normal || (is_plain && symbol.resources.empty())) continue;
    out += concat("\nLinker symbol of ", code(symbol.name), ": ", code(symbol.symbol), '\n');
    for (const auto& [arch, resources] : symbol.resources)
      out += concat("\nOn ", arch, ": ", describe(resources), '\n');
  }
  if (out.empty()) return std::nullopt;
  return Hover{*range, std::move(out)};
}

}  // namespace glyphcc::lsp
