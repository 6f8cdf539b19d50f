// Rewrites a file's expectations, for `--update`.
#include "tools/verify/update.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/catalogue.h"
#include "os/paths.h"
#include "source/tokens.h"
#include "text/lines.h"

namespace glyphcc {
namespace {

using Kind = Expectation::Kind;

/// The part of a message that can stand between braces, and that holds from any working folder.
std::string_view quotable(std::string_view text, const std::string& name) {
  const std::string folder = parent_path(name);
  if (const size_t at = text.rfind(concat('\'', folder.empty() ? name : folder + '/'));
      at != std::string_view::npos)
    text.remove_prefix(at + 1 + (folder.empty() ? 0 : folder.size() + 1));
  text.remove_prefix(std::min(text.find_first_not_of('{'), text.size()));
  text = text.substr(0, std::min(text.find("{{"), text.find("}}")));
  return text.substr(0, text.find_last_not_of("{}") + 1);
}

class Updater {
 public:
  Updater(const std::string& text, const std::string& name) : text_(text), name_(name), lines_(text) {
    Lexer lexer(text);
    SourceOffset gap;
    bool in_code = false;
    for (Token token = lexer.next();; token = lexer.next()) {
      for (SourceOffset at = gap; at < token.range.begin; ++at) {
        if (const size_t splice = splice_length(text_from(text, at))) {
          at += splice - 1;
        } else if (byte_at(text, at) == '\n' &&
                   !contains(lines_.text(lines_.line_of(at)), "glyphcc-ignore(")) {
          free_lines_.push_back(lines_.line_of(at) + 1);
        }
      }
      if (!in_code) top_ = free_lines_.back();
      in_code |= token.kind != Token::Kind::comment;
      if (token.kind == Token::Kind::end) break;
      gap = token.range.end;
    }
  }

  /// Removes expectations that are in order and in one comment, and the comment too if nothing else is in it.
  void remove(std::span<const Expectation> gone) {
    const SourceRange comment = gone.front().comment;
    std::string left;
    SourceOffset at = comment.begin;
    for (const Expectation& one : gone) {
      left += SourceRange{at, one.range.begin}.in(text_);
      at = one.range.end;
    }
    left += SourceRange{at, comment.end}.in(text_);
    if (left.find_first_not_of("/* \t\\\n") != std::string::npos) {
      for (const Expectation& one : gone) {
        const SourceRange range{blanks_before(one.range.begin), one.range.end};
        // A `*` before it and a `/` after it would end the comment.
        const bool is_tight =
            range.end < end_of(text_) && !contains(" \t\n", text_from(text_, range.end).substr(0, 1));
        erase(range, follows_backslash(range.begin) ? " //" : is_tight ? " " : "");
      }
      return;
    }
    SourceRange range{blanks_before(comment.begin), comment.end};
    const bool ends_line = range.end == end_of_line(text_, range.end);
    if (follows_backslash(range.begin)) return erase(range, " /**/");
    if (!ends_line) return erase(comment, " ");
    const uint32_t line = lines_.line_of(range.begin);
    if (lines_.start(line) == range.begin && free_line_for(line) == line && range.end < end_of(text_))
      ++range.end;
    erase(range);
  }

  void add(const Seen& seen) {
    const bool is_here = seen.place.physical_file == name_ && seen.place.physical_line != 0;
    std::vector<Addition>& additions = added_[is_here ? free_line_for(seen.place.physical_line) : top_];
    Addition addition{concat("expected-", to_string(seen.severity), '@'),
                      is_here ? seen.place.physical_line : 0};
    const bool has_column = is_here || name_other_file(seen.place, addition.head);
    addition.tail = concat(has_column && seen.place.column != 0 ? concat(':', seen.place.column) : "", " {{",
                           quotable(seen.text, name_), "}}");
    additions.push_back(std::move(addition));
  }

  void add_no_diagnostics() { added_[top_].push_back({"expected-no-diagnostics"}); }

  std::vector<Replacement> finish(const std::vector<const Expectation*>& kept) && {
    for (const auto& [line, additions] : added_) shifts_[line] += std::ssize(additions);
    int64_t total = 0;
    for (auto& [line, shift] : shifts_) shift = total += shift;
    for (const auto& [line, additions] : added_) insert(line, additions);
    for (const Expectation* one : kept) {
      const std::string_view old = one->line_range.in(text_);
      if (old.empty()) continue;
      const int64_t distance = moved(one->line) - moved(lines_.line_of(one->comment.begin));
      const std::string fresh =
          is_digit(old[0]) ? concat(moved(one->line)) : concat(distance < 0 ? "" : "+", distance);
      if (fresh != old) edits_.push_back({one->line_range, fresh});
    }
    return std::move(edits_);
  }

 private:
  /// A comment is `head`, the distance to `line` unless that is 0, and `tail`.
  struct Addition {
    std::string head;
    uint32_t line = 0;
    std::string tail;
  };

  [[nodiscard]] SourceOffset blanks_before(SourceOffset at) const {
    return SourceOffset(text_before(text_, at).find_last_not_of(" \t") + 1);
  }

  /// Whether only blanks lie between a backslash and `at`. Removing all text at `at` could then splice the
  /// line.
  [[nodiscard]] bool follows_backslash(SourceOffset at) const {
    const std::string_view before = text_before(text_, at);
    const std::string_view solid = before.substr(0, before.find_last_not_of(" \t\f\v") + 1);
    return solid.ends_with('\\') || solid.ends_with("?\?/");
  }

  [[nodiscard]] uint32_t free_line_for(uint32_t line) const {
    return std::ranges::upper_bound(free_lines_, line)[-1];
  }

  [[nodiscard]] int64_t moved(uint32_t line) const {
    const auto after = shifts_.upper_bound(line);
    return line + (after == shifts_.begin() ? 0 : std::prev(after)->second);
  }

  void erase(SourceRange range, std::string with = {}) {
    shifts_[lines_.line_of(range.begin) + 1] -= std::ranges::count(range.in(text_), '\n');
    edits_.push_back({range, std::move(with)});
  }

  /// Outside the file's folder, as in a toolkit, neither the path nor the line is likely to last.
  bool name_other_file(const Place& place, std::string& out) const {
    const std::string folder = parent_path(absolute_path(name_));
    const std::string& file = place.physical_file.empty() ? place.file : place.physical_file;
    const std::string path = absolute_path(file);
    const bool is_near = is_file(path) && is_within(path, folder) && place.physical_line != 0;
    const std::string shown = is_near ? relative_path(path, folder) : file_name(file);
    if (file.empty() || shown.find_first_of(":{\n") != std::string::npos ||
        contains("+-#*", shown.substr(0, 1))) {
      out += "*:*";
      return false;
    }
    out += concat(shown, ':', is_near ? concat(place.physical_line) : "*");
    return is_near;
  }

  void insert(uint32_t line, const std::vector<Addition>& additions) {
    const std::string_view code = lines_.text(line);
    const std::string_view indent = code.substr(0, code.find_first_not_of(" \t"));
    int64_t own_line = moved(line) - std::ssize(additions);
    std::string text;
    for (const Addition& one : additions) {
      const std::string distance = one.line == 0 ? "" : concat('+', moved(one.line) - own_line);
      text += concat(indent, "// ", one.head, distance, one.tail, '\n');
      ++own_line;
    }
    edits_.push_back({{lines_.start(line), lines_.start(line)}, std::move(text)});
  }

  const std::string& text_;
  const std::string& name_;
  SourceLines lines_;
  std::vector<uint32_t> free_lines_{1};  ///< Those before which a comment changes no meaning.
  uint32_t top_ = 1;                     ///< The one after the file's opening comments.
  std::map<uint32_t, std::vector<Addition>> added_;
  std::map<uint32_t, int64_t> shifts_;  ///< How far the lines move from each on: changes, then totals.
  std::vector<Replacement> edits_;
};

}  // namespace

std::vector<Replacement> update_expectations(const std::string& text, const std::string& name,
                                             std::span<const Expectation> written,
                                             std::span<const Expectation> active,
                                             const Comparison& comparison) {
  std::set<SourceOffset> stale;
  const auto note_stale = [&](const Expectation& one) {
    return one.place.physical_file == name && stale.insert(one.range.begin).second;
  };
  auto standing =
      std::ranges::count(active, Kind::diagnostic, &Expectation::kind) + std::ssize(comparison.unexpected);
  for (const Comparison::Miss& miss : comparison.missed) {
    if (miss.expectation.kind == Kind::diagnostic && note_stale(miss.expectation)) --standing;
  }
  Updater updater(text, name);
  for (const Expectation& one : active) {
    if (one.kind == Kind::no_diagnostics && standing != 0) note_stale(one);
  }
  if (standing == 0 &&
      std::ranges::all_of(active, [](const Expectation& one) { return one.kind == Kind::diagnostic; }))
    updater.add_no_diagnostics();

  std::vector<const Expectation*> kept;
  std::map<SourceOffset, std::vector<Expectation>> gone;
  for (const Expectation& one : written) {
    if (stale.contains(one.range.begin)) {
      gone[one.comment.begin].push_back(one);
    } else {
      kept.push_back(&one);
    }
  }
  for (const auto& [comment, expectations] : gone) updater.remove(expectations);
  for (const Seen& seen : comparison.unexpected) updater.add(seen);
  return std::move(updater).finish(kept);
}

std::string code_of(const std::string& text) {
  Lexer lexer(text);
  std::string code;
  bool starts_line = true;
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    starts_line |= token.starts_line;
    if (token.kind != Token::Kind::comment)
      code += concat(std::exchange(starts_line, false) ? '\n' : ' ', token.range.in(text));
  }
  return code;
}

}  // namespace glyphcc
