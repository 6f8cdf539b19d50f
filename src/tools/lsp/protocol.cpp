// Reads a client's capabilities and positions, and writes diagnostics, hovers, completions and edits as JSON.
#include "tools/lsp/protocol.h"

#include <algorithm>

#include "os/paths.h"
#include "os/uris.h"
#include "text/json.h"
#include "text/unicode.h"

namespace glyphcc::lsp {
namespace {

constexpr const char* encoding_names[] = {"utf-8", "utf-16", "utf-32"};

Json point(Point at) { return Object{{"line", at.line}, {"character", at.character}}; }

int severity_number(Severity severity) {
  if (severity == Severity::error) return 1;
  return severity == Severity::warning ? 2 : 3;
}

std::string title(const Document& document, const std::vector<Replacement>& edits) {
  const auto quoted = [](std::string_view text) { return concat('\'', printable(text), '\''); };
  Strings steps;
  for (const Replacement& edit : edits) {
    const std::string_view old = edit.range.in(document.text.bytes());
    if (old.empty()) {
      steps.push_back("insert " + quoted(trim(edit.text).empty() ? edit.text : trim(edit.text)));
    } else {
      steps.push_back(edit.text.empty() ? "remove " + quoted(old)
                                        : concat("change ", quoted(old), " to ", quoted(edit.text)));
    }
  }
  std::string text = join(steps, ", ");
  text.front() += 'A' - 'a';
  return text;
}

}  // namespace

std::string to_text(const Json& value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return text;
}

const Json& member(const Json& value, std::initializer_list<const char*> keys) {
  static const Json null = nullptr;
  const Json* at = &value;
  for (const char* key : keys) {
    at = at->getAsObject() ? at->getAsObject()->get(key) : nullptr;
    if (!at) return null;
  }
  return *at;
}

std::string string_of(const Json& value) { return value.getAsString().value_or("").str(); }

const Array& array_of(const Json& value) {
  static const Array empty;
  return value.getAsArray() ? *value.getAsArray() : empty;
}

Protocol Protocol::negotiate(const Json& capabilities) {
  Protocol protocol;
  for (const Json& offer : array_of(member(capabilities, {"general", "positionEncodings"}))) {
    const auto* known = std::ranges::find(encoding_names, string_of(offer));
    if (known == std::end(encoding_names)) continue;
    protocol.encoding = static_cast<Encoding>(known - encoding_names);
    break;
  }
  protocol.markdown = llvm::is_contained(
      array_of(member(capabilities, {"textDocument", "hover", "contentFormat"})), Json("markdown"));
  protocol.related_information =
      member(capabilities, {"textDocument", "publishDiagnostics", "relatedInformation"}) == Json(true);
  protocol.action_literals =
      member(capabilities, {"textDocument", "codeAction", "codeActionLiteralSupport"}) != Json(nullptr);
  protocol.applies_edits = member(capabilities, {"workspace", "applyEdit"}) == Json(true);
  protocol.progress = member(capabilities, {"window", "workDoneProgress"}) == Json(true);
  protocol.versioned_edits =
      member(capabilities, {"workspace", "workspaceEdit", "documentChanges"}) == Json(true);
  return protocol;
}

Json Protocol::capabilities() const {
  constexpr int incremental = 2;
  return Object{
      {"serverInfo", Object{{"name", "glyphcc"}, {"version", GLYPHCC_VERSION}}},
      {"capabilities",
       Object{{"positionEncoding", encoding_names[static_cast<int>(encoding)]},
              {"textDocumentSync", Object{{"openClose", true}, {"change", incremental}, {"save", true}}},
              {"hoverProvider", true},
              {"completionProvider", Object{{"triggerCharacters", Array{"\\", "^"}}}},
              {"codeActionProvider",
               action_literals ? Json(Object{{"codeActionKinds", Array{quick_fix_kind, fix_all_kind}}})
                               : Json(true)},
              {"executeCommandProvider",
               Object{{"commands", action_literals || !applies_edits ? Array() : Array{edit_command}}}},
              {"workspace",
               Object{{"workspaceFolders", Object{{"supported", true}, {"changeNotifications", true}}}}}}}};
}

std::optional<SourceOffset> Protocol::read_offset(const Text& text, const Json& position) const {
  const int64_t line = member(position, {"line"}).getAsInteger().value_or(-1);
  const int64_t character = member(position, {"character"}).getAsInteger().value_or(-1);
  if (line < 0 || character < 0) return std::nullopt;
  const auto clamped = [](int64_t number) {
    return static_cast<uint32_t>(std::min<int64_t>(number, INT32_MAX));
  };
  return text.offset({clamped(line), clamped(character)}, encoding);
}

std::optional<SourceRange> Protocol::read_range(const Text& text, const Json& range) const {
  const auto begin = read_offset(text, member(range, {"start"}));
  const auto end = read_offset(text, member(range, {"end"}));
  if (!begin || !end || *begin > *end) return std::nullopt;
  return SourceRange{*begin, *end};
}

Json Protocol::range(const Text& text, SourceRange range) const {
  return Object{{"start", point(text.point(range.begin, encoding))},
                {"end", point(text.point(range.end, encoding))}};
}

Json Protocol::location(const Document& document, const Place& place) const {
  if (place.physical_file == document.path)
    return Object{{"uri", document.uri}, {"range", range(document.text, document.text.range(place))}};
  const auto at = [&](uint32_t column, uint32_t utf16_column) {
    const ByteColumn bytes = column_numbered<ByteColumn>(column).value_or(ByteColumn());
    const Utf16Column units = column_numbered<Utf16Column>(utf16_column).value_or(Utf16Column());
    uint32_t character = encoding == Encoding::utf8 ? bytes.value() : units.value();
    if (encoding == Encoding::utf32 && column >= place.excerpt_column) {  // A pair of surrogates is one.
      const auto before = std::string_view(place.excerpt).substr(0, column - place.excerpt_column);
      character -= std::min(character, length_in(Encoding::utf16, before) - length_in(encoding, before));
    }
    return point({place.physical_line - 1, character});
  };
  return Object{{"uri", to_uri(absolute_path(without_detours(place.physical_file)))},
                {"range", Object{{"start", at(place.column, place.utf16_column)},
                                 {"end", at(place.end_column, place.utf16_end_column)}}}};
}

Json Protocol::diagnostic(const Document& document, const Diagnostic& diagnostic) const {
  std::string message = diagnostic.message;
  Array related;
  for (const Note& note : diagnostic.notes) {
    const bool has_place = note.place.physical_line != 0 && !note.place.physical_file.starts_with('<');
    if (has_place && related_information) {
      related.push_back(
          Object{{"location", location(document, note.place)}, {"message", printable(note.message)}});
    } else {
      message += concat('\n', has_place ? concat(file_name(note.place.file), ':', note.place.line, ": ") : "",
                        "note: ", note.message);
    }
  }
  Object result{{"range", range(document.text, document.text.range(diagnostic.place))},
                {"severity", severity_number(diagnostic.severity)},
                {"source", "glyphcc"},
                {"message", printable(message, Layout::keep)}};
  if (!diagnostic.name.empty()) result["code"] = diagnostic.name;
  if (!related.empty()) result["relatedInformation"] = std::move(related);
  return result;
}

Json Protocol::hover(const Document& document, const Hover& hover) const {
  return Object{{"contents", Object{{"kind", markdown ? "markdown" : "plaintext"}, {"value", hover.text}}},
                {"range", range(document.text, hover.range)}};
}

Json Protocol::completions(const Document& document, const std::vector<Completion>& completions) const {
  constexpr int text_kind = 1;
  Array items;
  for (const Completion& completion : completions) {
    items.push_back(Object{{"label", completion.label},
                           {"kind", text_kind},
                           {"detail", completion.detail},
                           {"filterText", completion.filter},
                           {"sortText", hex(items.size(), 4)},
                           {"textEdit", Object{{"range", range(document.text, completion.edit.range)},
                                               {"newText", completion.edit.text}}}});
  }
  return Object{{"isIncomplete", true}, {"items", std::move(items)}};
}

Json Protocol::workspace_edit(const Document& document, const std::vector<Replacement>& edits) const {
  Array list;
  for (const Replacement& edit : edits)
    list.push_back(Object{{"range", range(document.text, edit.range)}, {"newText", edit.text}});
  if (!versioned_edits) return Object{{"changes", Object{{document.uri, std::move(list)}}}};
  return Object{{"documentChanges",
                 Array{Object{{"textDocument", Object{{"uri", document.uri}, {"version", document.version}}},
                              {"edits", std::move(list)}}}}};
}

Json Protocol::action(Object literal) const {
  if (action_literals) return literal;
  return Object{{"title", std::move(literal["title"])},
                {"command", edit_command},
                {"arguments", Array{std::move(literal["edit"])}}};
}

Json Protocol::quick_fix(const Document& document, const Diagnostic& diagnostic) const {
  std::vector<Replacement> edits;
  edits.reserve(diagnostic.fixes.size());
  for (const FixIt& fix : diagnostic.fixes)
    edits.push_back({document.text.range(fix.place), fix.replacement});
  return action(Object{{"title", title(document, edits)},
                       {"kind", quick_fix_kind},
                       {"isPreferred", true},
                       {"diagnostics", Array{this->diagnostic(document, diagnostic)}},
                       {"edit", workspace_edit(document, edits)}});
}

Json Protocol::fix_all(const Document& document, const Text& fixed, const char* kind) const {
  const Text& text = document.text;
  std::vector<Replacement> edits;
  if (fixed.line_count() == text.line_count()) {  // Line by line, which keeps the editor's marks.
    for (uint32_t line = 0; line < text.line_count(); ++line) {
      const std::string_view after = fixed.line(line).in(fixed.bytes());
      if (after != text.line(line).in(text.bytes())) edits.push_back({text.line(line), std::string(after)});
    }
  } else {
    edits.push_back({{{}, end_of(text.bytes())}, fixed.bytes()});
  }
  return action(Object{{"title", "Make every certain repair in this file"},
                       {"kind", kind},
                       {"edit", workspace_edit(document, edits)}});
}

}  // namespace glyphcc::lsp
