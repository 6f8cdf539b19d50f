// Telling a compiler's colours from the escape characters in the user's text.
//
// GCC and Clang 14 print the user's as they are, in `#error`, `static_assert` and echoed lines. But a
// compiler that colours a message starts with its place or severity, and GCC follows each of its colours with
// "erase".
#include "base/strings.h"
#include "explain/log.h"

namespace glyphcc {
namespace {

constexpr std::string_view introducer = "\x1B[";
constexpr std::string_view erase = "\x1B[K";

/// The length of the colour or the "erase" at the start of `text`, or 0.
size_t sequence_length(std::string_view text) {
  const size_t end = text.find_first_not_of("0123456789;", introducer.size());
  return end != std::string::npos && (text[end] == 'm' || text[end] == 'K') ? end + 1 : 0;
}

std::string without_sequences(std::string_view line, bool only_gccs) {
  std::string plain;
  for (size_t at = line.find(introducer); at != std::string::npos; at = line.find(introducer)) {
    size_t length = sequence_length(line.substr(at));
    if (only_gccs)
      length = length != 0 && line.substr(at + length).starts_with(erase) ? length + erase.size() : 0;
    plain += line.substr(0, length != 0 ? at : at + 1);
    line.remove_prefix(length != 0 ? at + length : at + 1);
  }
  return plain += line;
}

bool has_severity(std::string_view text) {
  const std::vector<LogEntry> entries = parse_log(text);
  return !entries.empty() && entries.front().known;
}

}  // namespace

std::string without_colour(std::string_view log) {
  if (!contains(log, introducer)) return std::string(log);
  enum class Colours { none, gccs, any };
  Colours colours = Colours::any;  // Of the message that the line belongs to; a build tool's lines have any.
  bool has_echo = false;
  std::string plain;
  for (const std::string_view line : split(log, '\n')) {
    if (has_severity(line.substr(0, line.find(introducer)))) {
      colours = Colours::none;
      has_echo = false;
    } else if (contains(line, introducer) && has_severity(without_sequences(line, false))) {
      colours = contains(line, concat('m', erase)) ? Colours::gccs : Colours::any;
      has_echo = false;
    } else if (line.starts_with(' ')) {
      has_echo = true;
    } else if (has_echo) {
      colours = Colours::any;
    }
    plain += colours == Colours::none ? line : without_sequences(line, colours == Colours::gccs);
    plain += '\n';
  }
  if (!log.ends_with('\n')) plain.pop_back();
  return plain;
}

}  // namespace glyphcc
