// Gives diagnostics their places in the text that the user wrote.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "explain/log.h"
#include "source/code.h"
#include "text/lines.h"
#include "unit/assemble.h"

namespace glyphcc {

/// Translates between a unit's offsets, the places that compilers name, and the places that users see.
/// The unit and the assembly must outlive it. It is not thread-safe.
class Locator {
 public:
  /// Without an `assembly`, compilers are taken to have read each file's lexical output.
  explicit Locator(const Unit& unit, const Assembly* assembly = nullptr);

  /// Makes `name` another name by which a compiler's log may refer to `file`.
  void add_name(const std::string& name, FileIndex file);
  [[nodiscard]] std::unordered_set<std::string> names() const;

  [[nodiscard]] Place place(FileIndex file, SourceRange range) const;
  [[nodiscard]] std::vector<Place> include_stack(FileIndex file) const;

  /// Whether this warning is in a library's header, or a `glyphcc-ignore` comment covers it.
  [[nodiscard]] bool is_ignored(Position position, std::string_view name) const;

  /// glyphcc's own diagnostics for one file, or for all, in order. A flood of one kind is cut off with a
  /// note.
  [[nodiscard]] std::vector<Diagnostic> findings(std::optional<FileIndex> only = {}) const;

  struct Found {
    Position position;  ///< The start of the line, unless `has_column`.
    bool has_column = false;

    static Found exactly(Position position) { return {.position = position, .has_column = true}; }
  };

  /// Where in the user's files a compiler's message points. Gives nothing for a place outside them.
  [[nodiscard]] std::optional<Found> find(const LogMessage& message) const;

  /// The place of the token there, or of the line alone.
  [[nodiscard]] Place place(const Found& found) const;

  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] const Rewritten& output(FileIndex file) const;
  [[nodiscard]] const SourceLines& lines(FileIndex file) const;
  [[nodiscard]] const Code& code(FileIndex file) const;

 private:
  /// From `first_line` on, the lines of `file` go by this name, counting from `number`.
  struct Numbering {
    FileIndex file;
    uint32_t first_line = 1;
    uint32_t end_line = UINT32_MAX;
    uint32_t number = 1;
    std::string name;
  };
  [[nodiscard]] const OutputLines& output_lines(FileIndex file) const;
  [[nodiscard]] std::optional<std::pair<FileIndex, uint32_t>> physical_line(const LogMessage& message) const;
  [[nodiscard]] Diagnostic diagnostic(FileIndex file, const Finding& finding) const;

  const Unit& unit_;
  const Assembly* assembly_;
  PerFile<std::vector<Numbering>> numberings_;  ///< Each file's are in the order of their lines.
  std::unordered_multimap<std::string, Numbering> by_name_;
  std::map<std::pair<FileIndex, std::string_view>, std::vector<SourceRange>> ignores_;  ///< By warning.
  mutable PerFile<std::optional<SourceLines>> lines_;
  mutable PerFile<std::optional<OutputLines>> output_lines_;
  mutable std::map<FileIndex, Code> codes_;
};

}  // namespace glyphcc
