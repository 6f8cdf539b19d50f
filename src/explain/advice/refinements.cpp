// Decides whether a cure fits an error where the message alone cannot tell, and rewords some of those errors.
#include "explain/advice/refinements.h"

#include <algorithm>
#include <charconv>

#include "explain/columns.h"
#include "explain/error_kind.h"
#include "source/kernels.h"
#include "source/outline.h"

namespace glyphcc::refinements {
namespace {

/// The number that follows the next `0x` in `text`, which is left after it.
uint64_t next_hexadecimal(std::string_view& text) {
  text.remove_prefix(std::min(text.find("0x"), text.size()));
  uint64_t value = 0;
  if (consume(text, "0x")) std::from_chars(text.begin(), text.end(), value, 16);
  return value;
}

/// Rounded up, so that what is over a limit reads so.
std::string kibibytes(uint64_t bytes) {
  const uint64_t tenths = (bytes * 10 + 1023) / 1024;
  return concat(tenths / 10, tenths % 10 == 0 ? "" : concat('.', tenths % 10), " KiB");
}

/// The index of the first token of the function or class that has the one at `at`.
size_t declaration_start(const Code& code, size_t at) {
  const uint32_t declaration = code.declaration_at(code.range(at).begin);
  while (at > 0 && code.declaration_at(code.range(at - 1).begin) == declaration) --at;
  return at;
}

/// The index of a comma that touches a whole number on its left and one that is only a fraction on its right.
std::optional<size_t> find_decimal_comma(Words words) {
  int depth = 0;
  for (size_t at = 1; at + 1 < words.size(); ++at) {
    depth += int{is_listed(words[at - 1].text, "( { [")} - int{is_listed(words[at - 1].text, ") } ]")};
    std::string_view fraction = words[at + 1].text;
    const bool has_suffix = fraction.ends_with('f') || fraction.ends_with('F');
    fraction.remove_suffix(has_suffix ? 1 : 0);
    const auto is_digits = [](std::string_view text) {
      return !text.empty() && std::ranges::all_of(text, is_digit);
    };
    if (words[at].text == "," && words[at - 1].range.end + 1 == words[at + 1].range.begin &&
        is_digits(words[at - 1].text) && is_digits(fraction) &&
        (has_suffix || depth == 0 || (fraction.size() > 1 && fraction.starts_with('0'))))
      return at;
  }
  return std::nullopt;
}

}  // namespace

std::string_view types_of(const Diagnostic& error) {
  const auto found =
      std::ranges::find_if(error.notes, [](const Note& note) { return contains(note.message, "types are"); });
  return found == error.notes.end() ? std::string_view() : found->message;
}

std::optional<std::string> at_include_within_c_linkage(Located& error, const CureContext& context) {
  const Locator& locator = context.locator;
  const Unit& unit = locator.unit();
  Diagnostic& diagnostic = error.diagnostic;
  for (const FileIndex index : unit.files.indices()) {
    const File& file = unit.files[index];
    if (!contains(file.text, "\"C\"")) continue;
    for (const SourceRange block : c_linkage_blocks(Code(file.text))) {
      for (const Include& include : file.lexed.includes) {
        if (include.is_test() || !block.contains(include.range.begin)) continue;
        const Place place = locator.place(index, include.range);
        const auto leads_to_error = [&](const Place& one) {
          return one.file == place.file && one.line == place.line;
        };
        // Behind a real preprocessor, the way to one of the system's headers may be unknown.
        const bool may_lead = !error.found && diagnostic.included_from.empty() && !include.target.file;
        if (!may_lead && std::ranges::none_of(diagnostic.included_from, leads_to_error)) continue;
        diagnostic = {.message = concat(include.range.in(file.text),
                                        " is a C++ header, and is included within an extern \"C\" block"),
                      .place = place,
                      .notes = {{diagnostic.place, diagnostic.message}},
                      .included_from = locator.include_stack(index)};
        error.found = Locator::Found::exactly({index, include.range.begin});
        return "";
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> string_goes_on_below(Located& error, const CureContext& context) {
  const Locator& locator = context.locator;
  const std::vector<Located>& all = context.all;
  if (!error.found || !error.found->has_column) return std::nullopt;
  const auto [file, offset] = error.found->position;
  const std::string_view rest = text_from(locator.unit().files[file].text, offset);
  const auto is_earlier = [&](const Located& one) {
    return one.diagnostic.severity == Severity::error && one.found && one.found->position.file == file &&
           one.diagnostic.place.line < error.diagnostic.place.line;
  };
  if (std::ranges::any_of(all, is_earlier) || !rest.starts_with('"')) return std::nullopt;
  // The next line with a quote has an odd number of them.
  constexpr size_t most_lines = 8;
  const auto lines = split(rest.substr(0, 4096), '\n');
  if (trim(lines.front()).ends_with(");")) return std::nullopt;  // That statement has only lost its quote.
  const auto quotes_in = [&](size_t index) {
    return std::ranges::count(replace_all(lines[index], "\\\"", ""), '"');
  };
  for (size_t index = 1; quotes_in(0) == 1 && index < std::min(lines.size(), most_lines); ++index) {
    if (quotes_in(index) != 0) return quotes_in(index) % 2 == 1 ? std::optional("") : std::nullopt;
  }
  return std::nullopt;
}

std::optional<std::string> half_lacks_operators(Located& error, const CureContext& context) {
  const Locator& locator = context.locator;
  const std::string said = error.diagnostic.message + std::string(types_of(error.diagnostic));
  const bool is_pair = contains_any(said, "half2|bfloat162");
  const bool is_of_operator = contains(said, "operator \"") || contains(said, "more than one conversion");
  std::string macro = concat("__CUDA_NO_", contains(said, "bfloat16") ? "BFLOAT16" : "HALF",
                             !is_of_operator || contains(said, "operator \"=\"") ? "_CONVERSIONS__"
                             : is_pair                                           ? "2_OPERATORS__"
                                                                                 : "_OPERATORS__");
  if (std::ranges::none_of(locator.unit().files,
                           [&](const File& file) { return contains(file.text, "define " + macro); }))
    return std::nullopt;
  std::erase_if(error.diagnostic.notes,
                [](const Note& note) { return !contains(note.message, "types are"); });
  return macro;
}

std::optional<std::string> decimal_comma(Located& error, const CureContext& context) {
  if (!error.found) return std::nullopt;
  const auto [file, offset] = error.found->position;
  const Unit& unit = context.locator.unit();
  const SourceLines& lines = context.locator.lines(file);
  const SourceRange line{lines.start(lines.line_of(offset)), lines.end(lines.line_of(offset))};
  const Outline outline = outline_of(unit.files[file].text);
  std::vector<Word> words;
  std::ranges::copy_if(outline.code, std::back_inserter(words),
                       [&](const Word& one) { return line.contains(one.range.begin); });
  if (const auto at = find_decimal_comma(words)) {
    const Place comma = context.locator.place(file, words[*at].range);
    error.diagnostic.place = comma;
    error.diagnostic.fixes = {{comma, "."}};
    return concat("'", joined(Words(words).subspan(*at - 1, 3)), "'");
  }
  for (const Outline& other : outlines_of(unit.files, Outline::Parts::directives)) {
    for (const Definition& macro : other.definitions) {
      const bool is_meant =
          unit.files[file].is_option() || std::ranges::count(words, macro.name, &Word::text) != 0;
      if (is_meant && find_decimal_comma(macro.body)) return concat("the macro '", macro.name, "'");
    }
  }
  return std::nullopt;
}

std::optional<std::string> lacks_template_keyword(Located& error, const CureContext& context) {
  if (!error.found || !error.diagnostic.fixes.empty()) return std::nullopt;
  const auto [file, offset] = error.found->position;
  const Code& code = context.locator.code(file);
  size_t at = code.index_at(offset);
  if (at < 5 || at >= code.size() || code.word(at) != ")" || code.word(at - 1) != "(" ||
      code.word(at - 2) != ">")
    return std::nullopt;
  // No comparison ends in `> ()`.
  while (at > 2 && code.word(at) != "<" && !is_listed(code.word(at), "; { }")) --at;
  if (code.word(at) != "<" || !is_name(code.word(at - 1)) || !is_listed(code.word(at - 2), ". -> ::") ||
      code.word(declaration_start(code, at)) != "template")
    return std::nullopt;
  error.diagnostic.place = context.locator.place(file, code.range(at - 1));
  return std::string(code.word(at - 1));
}

std::optional<std::string> member_of_dependent_base(Located& error, const CureContext& context) {
  if (!error.found || error.kind != ErrorKind::undeclared_name || !error.diagnostic.fixes.empty())
    return std::nullopt;
  const auto [file, offset] = error.found->position;
  const Code& code = context.locator.code(file);
  const size_t use = code.index_at(offset);
  if (use >= code.size() || !is_name(code.word(use))) return std::nullopt;
  size_t at = declaration_start(code, use);
  if (code.word(at) != "template") return std::nullopt;
  while (at < use && !is_listed(code.word(at), ": { (")) ++at;
  if (code.word(at) != ":") return std::nullopt;
  while (is_listed(code.word(at), ": public protected private")) ++at;
  // The base must be a template of this file, whose definition has the name.
  for (size_t base = 1; code.word(at + 1) == "<" && base < at; ++base) {
    if (code.word(base) != code.word(at) || !is_listed(code.word(base - 1), "struct class")) continue;
    const uint32_t definition = code.declaration_at(code.range(base).begin);
    for (size_t member = base; member < at && code.declaration_at(code.range(member).begin) == definition;
         ++member) {
      if (code.word(member) == code.word(use)) return std::string(code.word(use));
    }
  }
  return std::nullopt;
}

std::optional<std::string> host_variable(Located& error, const CureContext& context) {
  const auto names = quoted_names(error.diagnostic.message);
  const auto is_of_call = [&](const Located& one) {
    return one.diagnostic.place.line == error.diagnostic.place.line &&
           one.diagnostic.message.starts_with("calling a");
  };
  if (!error.found || names.empty() || !error.diagnostic.fixes.empty() ||
      std::ranges::any_of(context.all, is_of_call))
    return std::nullopt;
  const Unit& unit = context.locator.unit();
  for (const FileIndex index : unit.files.indices()) {
    const Code& code = context.locator.code(index);
    for (size_t at = 1; at < code.size(); ++at) {
      if (code.word(at) != names.front() ||
          !(is_name(code.word(at - 1)) || is_listed(code.word(at - 1), "> *")))
        continue;
      if (!is_listed(code.word(at + 1), "[ = ; {") || code.word(at - 1) == "return") return std::nullopt;
      error.add_note({context.locator.place(index, code.range(at)), "declared here"});
      return concat("'", names.front(), "'");
    }
  }
  return std::nullopt;
}

std::optional<std::string> architecture_with_suffix(Located& error, const CureContext& context) {
  const std::string& message = error.diagnostic.message;
  for (const Target& target : context.flags.targets) {
    const std::string number = concat(target.source.version);
    if (target.source.suffix == 0 || !contains(message, concat("'sm_", number, "'"))) continue;
    const std::string own = number + target.source.suffix;
    return concat("nvcc's -arch=sm_", own, " also makes PTX for compute_", number,
                  ", which lacks it, so give -gencode arch=compute_", own, ",code=sm_", own, " alone");
  }
  if (contains(message, "wgmma")) return "compile for sm_90a";
  if (contains(message, "tcgen05")) return "compile for sm_100a";
  return "compile for the architecture that does, with its suffix 'a'";
}

std::optional<std::string> has_one_pointer(Located& error, const CureContext& /*context*/) {
  const std::string_view types = types_of(error.diagnostic);
  return std::ranges::count(types, '*') == 1 && contains(types, "*,") ? std::optional("") : std::nullopt;
}

std::optional<std::string> in_kibibytes(Located& error, const CureContext& /*context*/) {
  std::string& message = error.diagnostic.message;
  std::string_view rest = message;
  const uint64_t used = next_hexadecimal(rest);
  const uint64_t limit = next_hexadecimal(rest);
  if (limit == 0) return "";
  message = concat(trim(message.substr(0, message.rfind('('))), ": ", kibibytes(used),
                   ", where the limit is ", kibibytes(limit));
  return "";
}

}  // namespace glyphcc::refinements
