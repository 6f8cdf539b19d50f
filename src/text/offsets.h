// The ways to say where something is in a text. Each is a type of its own, and each counts from 0.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/ordinal.h"

namespace glyphcc {

/// A byte offset into the text that the user wrote. Unless its owner says otherwise, that text is decoded:
/// it is UTF-8 with LF line ends and no byte-order mark.
using SourceOffset = Ordinal<struct SourceBytes>;

/// A byte offset into the text that glyphcc made of the user's.
using OutputOffset = Ordinal<struct OutputBytes>;

/// A place in one line, counted in the bytes of its UTF-8.
using ByteColumn = Ordinal<struct LineBytes>;

/// A place in one line, counted in a terminal's cells. A tab or a wide character takes several.
using DisplayColumn = Ordinal<struct LineCells>;

/// A place in one line, counted in UTF-16 code units, as editors and SARIF count.
using Utf16Column = Ordinal<struct LineUtf16Units>;

template <class T>
concept TextOffset = std::same_as<T, SourceOffset> || std::same_as<T, OutputOffset>;

template <class T>
concept CountsBytes = TextOffset<T> || std::same_as<T, ByteColumn>;

template <class T>
concept LineColumn =
    std::same_as<T, ByteColumn> || std::same_as<T, DisplayColumn> || std::same_as<T, Utf16Column>;

/// Logs and `Place` number columns from 1, and give 0 for one that is not known.
template <LineColumn Column>
constexpr std::optional<Column> column_numbered(uint32_t number) {
  return number == 0 ? std::nullopt : std::optional(Column(number - 1));
}

/// The reverse of `column_numbered`.
constexpr uint32_t number_of(LineColumn auto column) { return column.value() + 1; }

template <LineColumn Column>
constexpr uint32_t number_of(std::optional<Column> column) {
  return column ? number_of(*column) : 0;
}

/// At the end of a `std::string`, this gives its terminating NUL.
constexpr char byte_at(const auto& text, CountsBytes auto at) { return text[at.value()]; }

constexpr std::string_view text_before(std::string_view text, CountsBytes auto at) {
  return text.substr(0, at.value());
}

constexpr std::string_view text_from(std::string_view text, CountsBytes auto at) {
  return text.substr(at.value());
}

/// The place just past the last byte of `text`.
template <CountsBytes Offset = SourceOffset>
constexpr Offset end_of(std::string_view text) {
  return Offset(text.size());
}

/// The first newline at or after `from`, or the end of the text if there is none.
template <TextOffset Offset>
constexpr Offset end_of_line(std::string_view text, Offset from) {
  return Offset(std::min(text.find('\n', from.value()), text.size()));
}

/// The bytes from `begin` up to, but without, `end`.
template <TextOffset Offset>
struct TextRange {
  Offset begin;
  Offset end;

  [[nodiscard]] uint32_t size() const { return end - begin; }
  [[nodiscard]] bool contains(Offset offset) const { return begin <= offset && offset < end; }
  [[nodiscard]] std::string_view in(std::string_view text) const {
    return text.substr(begin.value(), size());
  }
  bool operator==(const TextRange&) const = default;
};

using SourceRange = TextRange<SourceOffset>;
using OutputRange = TextRange<OutputOffset>;

}  // namespace glyphcc
