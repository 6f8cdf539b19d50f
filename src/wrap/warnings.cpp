#include "wrap/warnings.h"

#include <algorithm>
#include <set>

#include "locate/log.h"

namespace glyphcc::wrap {
namespace {

bool is_doubtful(const LogEntry& entry, bool from_clang) {
  // Many of Clang's look at macros, and only a few come from later than its parser. With GCC it is the
  // reverse.
  constexpr std::string_view clang_others =
      "pass-failed frame-larger-than attribute-warning inline-asm source-mgr backend-plugin";
  constexpr std::string_view gcc_doubtful =
      "address duplicated-branches duplicated-cond empty-body int-in-bool-context logical-op "
      "tautological-compare useless-cast";
  if (entry.code.empty() || entry.code.starts_with("error")) return !entry.code.empty();
  return is_listed(entry.code, from_clang ? clang_others : gcc_doubtful) != from_clang;
}

}  // namespace

bool has_doubtful_warning(std::string_view log, bool from_clang) {
  return std::ranges::any_of(parse_log(without_colour(log)),
                             [&](const LogEntry& entry) { return is_doubtful(entry, from_clang); });
}

std::string confirmed(std::string_view log, std::string_view opinion, bool from_clang) {
  std::set<std::tuple<std::string, uint32_t, std::string>> raised;
  for (const LogEntry& entry : parse_log(without_colour(opinion))) {
    raised.emplace(entry.file, entry.line, entry.code);
    for (const LogMessage& note : entry.notes) raised.emplace(note.file, note.line, entry.code);
  }
  std::string kept;
  std::string context;  // GCC's "In function" and "required from", which come before their warning.
  bool keeping = true;
  for (const std::string_view line : split(log, '\n')) {
    const std::vector<LogEntry> entries = parse_log(without_colour(line));
    const LogEntry* entry = entries.empty() ? nullptr : &entries.front();
    const bool is_heading = entry && entry->known && entry->severity != Severity::note;
    if (is_heading)
      keeping = !is_doubtful(*entry, from_clang) || raised.contains({entry->file, entry->line, entry->code});
    if (!is_heading && (!context.empty() || (!line.starts_with(' ') && !(entry && entry->known)))) {
      context += concat(line, '\n');
      continue;
    }
    if (keeping) kept += concat(context, line, '\n');
    context.clear();
  }
  return kept + context;
}

bool may_excuse_fallthrough(const Unit& unit) {
  return std::ranges::any_of(unit.files, [](const File& file) {
    return std::ranges::any_of(std::initializer_list<std::string_view>{"thr", "Thr", "THR"}, [&](auto start) {
      for (size_t at = file.text.find(start, 7); at != std::string::npos;
           at = file.text.find(start, at + 1)) {
        const std::string_view before = std::string_view(file.text).substr(at - 7, 7);
        if (contains(before, "all") || contains(before, "ALL")) return true;
      }
      return false;
    });
  });
}

}  // namespace glyphcc::wrap
