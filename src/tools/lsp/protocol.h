// glyphcc's values as the protocol's JSON, in the form that one client has asked for.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include <llvm/Support/JSON.h>

#include "tools/lsp/completion.h"
#include "tools/lsp/document.h"
#include "tools/lsp/hover.h"

namespace glyphcc::lsp {

using Json = llvm::json::Value;
using Object = llvm::json::Object;
using Array = llvm::json::Array;

std::string to_text(const Json& value);

/// The value below these keys; JSON's null if there is none.
const Json& member(const Json& value, std::initializer_list<const char*> keys);

/// Empty for a value of another type.
std::string string_of(const Json& value);
const Array& array_of(const Json& value);

constexpr const char* quick_fix_kind = "quickfix";
constexpr const char* fix_all_kind = "source.fixAll.glyphcc";
constexpr const char* edit_command = "glyphcc.applyEdit";

struct Protocol {
  Encoding encoding = Encoding::utf16;
  bool markdown = false;
  bool related_information = false;
  bool action_literals = false;  ///< Otherwise a code action is a command, whose edit the server then sends.
  bool applies_edits = false;
  bool progress = false;
  bool versioned_edits = false;

  /// From the `capabilities` of `initialize`.
  static Protocol negotiate(const Json& capabilities);

  /// The result of `initialize`.
  [[nodiscard]] Json capabilities() const;

  /// Nothing for a value that is not a `Position`, or not a `Range` in order.
  [[nodiscard]] std::optional<SourceOffset> read_offset(const Text& text, const Json& position) const;
  [[nodiscard]] std::optional<SourceRange> read_range(const Text& text, const Json& range) const;

  [[nodiscard]] Json diagnostic(const Document& document, const Diagnostic& diagnostic) const;
  [[nodiscard]] Json hover(const Document& document, const Hover& hover) const;
  [[nodiscard]] Json completions(const Document& document, const std::vector<Completion>& completions) const;
  [[nodiscard]] Json quick_fix(const Document& document, const Diagnostic& diagnostic) const;

  /// An action of this `kind` that turns the document's text into `fixed`.
  [[nodiscard]] Json fix_all(const Document& document, const Text& fixed, const char* kind) const;

 private:
  [[nodiscard]] Json action(Object literal) const;
  [[nodiscard]] Json range(const Text& text, SourceRange range) const;
  [[nodiscard]] Json location(const Document& document, const Place& place) const;
  [[nodiscard]] Json workspace_edit(const Document& document, const std::vector<Replacement>& edits) const;
};

}  // namespace glyphcc::lsp
