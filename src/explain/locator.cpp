// From a compiler's file, line and column to the user's, through the source maps.
#include "explain/locator.h"

#include <algorithm>

#include "explain/columns.h"

namespace glyphcc {

Locator::Locator(const Unit& unit, const Assembly* assembly)
    : unit_(unit), assembly_(assembly), lines_(unit.files.size()), output_lines_(unit.files.size()) {
  for (const FileIndex index : unit.files.indices()) {
    const File& file = unit.files[index];
    std::vector<Numbering>& numberings =
        numberings_.emplace_back(1, Numbering{.file = index, .name = file.name});
    for (const LineDirective& directive : file.lexed.line_directives) {
      if (directive.next_line == SourceOffset() || !file.is_live(directive.next_line - 1)) continue;
      const uint32_t first_line = numberings.back().end_line =
          lines(index).line_of(directive.next_line - 1) + 1;
      numberings.push_back({index, first_line, UINT32_MAX, directive.number,
                            directive.file.empty() ? numberings.back().name : directive.file});
    }
    for (const Ignore& ignore : file.lexed.ignores) {
      std::vector<SourceRange>& ranges = ignores_[{index, ignore.name}];
      ranges.push_back({ignore.lines.begin,
                        std::max(ignore.lines.end, ranges.empty() ? SourceOffset() : ranges.back().end)});
    }
    if (file.role != File::Role::main && file.role != File::Role::header) continue;
    for (const Numbering& numbering : numberings) by_name_.emplace(numbering.name, numbering);
  }
}

void Locator::add_name(const std::string& name, FileIndex file) {
  by_name_.emplace(name, Numbering{.file = file, .name = name});
}

std::unordered_set<std::string> Locator::names() const {
  std::unordered_set<std::string> names;
  for (const auto& entry : by_name_) names.insert(entry.first);
  return names;
}

const Rewritten& Locator::output(FileIndex file) const {
  return assembly_ ? assembly_->outputs[file] : unit_.files[file].lexed.output;
}

const SourceLines& Locator::lines(FileIndex file) const {
  return lines_[file] ? *lines_[file] : lines_[file].emplace(unit_.files[file].text);
}

const Code& Locator::code(FileIndex file) const {
  return codes_.try_emplace(file, unit_.files[file].text).first->second;
}

const OutputLines& Locator::output_lines(FileIndex file) const {
  return output_lines_[file] ? *output_lines_[file] : output_lines_[file].emplace(output(file).text);
}

Place Locator::place(FileIndex file, SourceRange range) const {
  Place place = lines(file).place(unit_.files[file].name, range);
  const Numbering& numbering =
      *std::prev(std::ranges::upper_bound(numberings_[file], place.line, {}, &Numbering::first_line));
  if (numbering.number != 0) {
    place.file = numbering.name;
    place.line = numbering.number + (place.physical_line - numbering.first_line);
  }
  return place;
}

Place Locator::place(const Found& found) const {
  const auto [file, offset] = found.position;
  const SourceRange rest{offset, lines(file).end(lines(file).line_of(offset))};
  Place result = place(file, {offset, offset + token_length(rest.in(unit_.files[file].text))});
  if (!found.has_column)
    result.column = result.end_column = result.utf16_column = result.utf16_end_column = 0;
  return result;
}

std::vector<Place> Locator::include_stack(FileIndex file) const {
  std::vector<Place> stack;
  for (auto at = unit_.files[file].parent; at && stack.size() < unit_.files.size();
       at = unit_.files[at->file].parent) {
    const std::vector<Include>& includes = unit_.files[at->file].lexed.includes;
    const auto include =
        std::ranges::lower_bound(includes, at->offset, {}, [](const Include& one) { return one.range.end; });
    stack.push_back(
        place(at->file, include == includes.end() ? SourceRange{at->offset, at->offset} : include->range));
  }
  std::ranges::reverse(stack);
  return stack;
}

bool Locator::is_ignored(Position position, std::string_view name) const {
  const CheckInfo* check = find_check(name);
  if (unit_.files[position.file].is_library && !(check && check->is_refusal)) return true;
  const auto named = ignores_.find({position.file, name});
  if (named == ignores_.end()) return false;
  // The comments are in order, so the last one that starts before `position` reaches farthest.
  const auto after = std::ranges::upper_bound(named->second, position.offset, {}, &SourceRange::begin);
  return after != named->second.begin() && after[-1].end > position.offset;
}

Diagnostic Locator::diagnostic(FileIndex file, const Finding& finding) const {
  const CheckInfo& check = info(finding.check);
  Diagnostic result{check.severity, std::string(check.name), finding.message, place(file, finding.range)};
  for (const Replacement& fix : finding.fixes) {
    if (!contains(fix.range.in(unit_.files[file].text), "\n"))
      result.fixes.push_back({place(file, fix.range), fix.text});
  }
  result.fix_is_certain = finding.certain && !result.fixes.empty();
  if (!finding.note.empty())
    result.notes.push_back({place(finding.note_file, finding.note_range), finding.note});
  result.included_from = include_stack(file);
  return result;
}

std::vector<Diagnostic> Locator::findings(std::optional<FileIndex> only) const {
  constexpr size_t most_of_a_kind = 100;
  std::vector<Diagnostic> all;
  for (FileIndex index = only.value_or(main_file); index < (only ? *only + 1 : unit_.files.end_index());
       ++index) {
    std::vector<const Finding*> sorted;
    for (const Finding& finding : unit_.files[index].lexed.findings) {
      const CheckInfo& check = info(finding.check);
      if (check.severity == Severity::error || !is_ignored({index, finding.range.begin}, check.name))
        sorted.push_back(&finding);
    }
    std::ranges::sort(sorted, {},
                      [](const Finding* finding) { return std::pair(finding->range.begin, finding); });
    std::vector<size_t> shown(catalogue().size());
    std::vector<size_t> last(catalogue().size());
    for (const Finding* finding : sorted) {
      const auto kind = static_cast<size_t>(finding->check);
      if (++shown[kind] == most_of_a_kind + 1)
        all[last[kind]].notes.push_back({{}, "more of this kind follow in the file, and are not shown"});
      if (shown[kind] > most_of_a_kind) continue;
      last[kind] = all.size();
      all.push_back(diagnostic(index, *finding));
    }
  }
  return all;
}

// Several `#line`s may give a line one number, and one may be in a dead branch. The echo tells them apart.
std::optional<std::pair<FileIndex, uint32_t>> Locator::physical_line(const LogMessage& message) const {
  std::optional<std::pair<FileIndex, uint32_t>> best;
  int best_score = -1;
  const auto consider = [&](FileIndex file, uint32_t line, int score) {
    const std::string_view text = output_lines(file).text(line);
    if (!message.echo.empty() && trim(message.echo) == trim(text)) score += 4;
    if (column_of_quoted_name(message.text, text.substr(0, 4096))) score += 2;
    if (score > best_score || (score == best_score && std::pair(file, line) < best)) best = {file, line};
    best_score = std::max(best_score, score);
  };
  const auto [first, last] = by_name_.equal_range(message.file);
  for (auto entry = first; entry != last; ++entry) {
    const Numbering& numbering = entry->second;
    const uint32_t count = std::min(output_lines(numbering.file).count(), lines(numbering.file).count());
    if (numbering.number == 0) {  // A macro gave the number.
      for (uint32_t line = numbering.first_line;
           line <= count && line < numbering.end_line && !message.echo.empty(); ++line) {
        if (output_lines(numbering.file).text(line) == message.echo) consider(numbering.file, line, 1);
      }
    } else if (const uint64_t line = uint64_t{numbering.first_line} + message.line - numbering.number;
               message.line >= numbering.number && line <= count) {
      consider(numbering.file, line, line < numbering.end_line ? 1 : 0);
    }
  }
  return best;
}

std::optional<Locator::Found> Locator::find(const LogMessage& message) const {
  const auto physical = physical_line(message);
  if (!physical) return std::nullopt;
  const auto [file, line] = *physical;
  const std::string_view text = output_lines(file).text(line);
  std::optional<ByteColumn> column;
  if (!message.column) {
    column = column_of_quoted_name(message.text, text);
  } else if (!message.echo.empty() && message.echo != text && message.echo != "...") {
    column = align_column(message.echo, *message.column, text);
  } else {
    column = message.column;
    // NVRTC's column wraps around at 16 bits, so in a longer line the quoted name tells which one is meant.
    constexpr size_t wrap = 1 << 16;
    const auto names = text.size() > wrap ? quoted_names(message.text) : std::vector<std::string_view>();
    for (ByteColumn at = *column; at < end_of<ByteColumn>(text) && !names.empty(); at += wrap) {
      const std::string_view rest = text_from(text, at);
      if (rest.substr(0, token_length(rest)) != names.front()) continue;
      column = at;
      break;
    }
  }
  if (!column) return Found{.position = {file, lines(file).start(line)}};
  return Found::exactly({file, output(file).to_source(output_lines(file).offset(line, *column))});
}

}  // namespace glyphcc
